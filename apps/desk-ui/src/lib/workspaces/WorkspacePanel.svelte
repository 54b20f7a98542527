<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import Changes from './Changes.svelte';
  import Files from './Files.svelte';
  import RepositoryDialog from './RepositoryDialog.svelte';
  import RepositoryName from './RepositoryName.svelte';

  let { ticket }: { ticket: Ticket } = $props();

  const company = useWorkspace();
  const { api } = company;
  const query = new LiveQuery(
    ['workspace'],
    () => dataOf(api.GET('/tickets/{id}/workspace', byId(ticket.id))),
    { key: () => ticket.id },
  );
  const hasBegun = $derived(Boolean(query.value?.branch ?? query.value?.hasFiles));
  let dialog = $state<'repository' | 'discard'>();
  let areFilesOpen = $state(false);

  const close = (): void => void (dialog = undefined);
</script>

<Panel title="Workspace">
  {#snippet aside()}
    {#if query.value && company.can('manage')}
      {#if query.value.hasOwnRepository && !hasBegun}
        <ActionButton
          look="quiet"
          act={() => dataOf(api.DELETE('/tickets/{id}/repository', byId(ticket.id)))}
        >
          Remove repository
        </ActionButton>
      {/if}
      <button class="quiet" onclick={() => (dialog = hasBegun ? 'discard' : 'repository')}>
        {hasBegun ? 'Discard' : 'Set repository'}
      </button>
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children({ repository, branch, hasFiles })}
      <div class="stack">
        {#if branch && repository}
          <p>
            Branched from <RepositoryName {repository} /> at <code>{branch.base.slice(0, 7)}</code>.
            <span class="muted">
              {#if branch.savedAt}Saved <When at={branch.savedAt} relative />.{/if}
              {#if !branch.changes}It has no commits of its own.{/if}
            </span>
          </p>
          {#if branch.problem}<Notice tone="warn">{branch.problem}</Notice>{/if}
          {#if branch.changes}<Changes
              ticketId={ticket.id}
              branch={branch.name}
              changes={branch.changes}
            />{/if}
          {#if hasFiles}
            <details bind:open={areFilesOpen}>
              <summary>All files</summary>
              {#if areFilesOpen}<Files ticketId={ticket.id} />{/if}
            </details>
          {/if}
        {:else if hasFiles}
          <Files ticketId={ticket.id} />
        {:else if repository}
          <p>A local program that works on it gets a branch from <RepositoryName {repository} /></p>
        {:else}
          <p class="muted">No files. What a local program writes for this ticket appears here.</p>
        {/if}
      </div>
    {/snippet}
  </Loaded>
</Panel>

{#if dialog === 'repository'}
  <RepositoryDialog current={query.value?.repository ?? null} ticketId={ticket.id} onclose={close} />
{:else if dialog === 'discard'}
  <FormDialog
    title="Discard this workspace?"
    action="Discard"
    look="destroy"
    submit={() => dataOf(api.DELETE('/tickets/{id}/workspace', byId(ticket.id)))}
    onclose={close}
  >
    <p>Its files and commits are erased for good, and the ticket's next run starts afresh.</p>
  </FormDialog>
{/if}

<style>
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  [open] > summary {
    margin-bottom: 6px;
  }
</style>
