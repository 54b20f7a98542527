<script lang="ts">
  import { LivePages } from '../live/pages.svelte.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import type { Version, VersionedDocument } from './document.ts';
  import VersionDialog from './VersionDialog.svelte';

  let { title, document }: { title: string; document: VersionedDocument } = $props();

  const topics = ['agent', 'company'] as const;
  const pages = new LivePages<Version>(topics, (paging) => document.list(paging), { size: 5 });
  const newest = new LiveQuery(topics, async () => {
    const { items } = await document.list({ limit: 1 });
    return items[0] ?? { version: 0, text: '' };
  });
  let opened = $state.raw<Version>();
  let draft = $state<{ text: string; reason: string; replaces: number }>();
</script>

<Panel {title} flush>
  {#snippet aside()}
    {#if document.save && newest.value}
      {const { text, version } = $derived(newest.value)}
      <button onclick={() => (draft = { text, reason: '', replaces: version })}>Rewrite</button>
    {/if}
  {/snippet}
  <Paged {pages} empty="No {document.noun} has been written yet.">
    {#snippet children(versions)}
      <ol class="divided">
        {#each versions as each (each.version)}
          <li class="spread">
            <div>
              <p>Version {each.version} <span class="muted">by {each.author.name}</span></p>
              {#if each.reason}<p>{each.reason}</p>{/if}
              <p class="note"><When at={each.createdAt} relative /></p>
            </div>
            <button aria-label="Changes in version {each.version}" onclick={() => (opened = each)}>
              Changes
            </button>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
{#if opened && newest.value}
  <VersionDialog {document} shown={opened} newest={newest.value} onclose={() => (opened = undefined)} />
{/if}
{#if draft}
  <FormDialog
    title="Rewrite the {document.noun}"
    action="Save"
    submit={async () => draft && document.save?.(draft)}
    onclose={() => (draft = undefined)}
  >
    <Field label="Text"><textarea bind:value={draft.text} rows="14"></textarea></Field>
    <Field label="Reason"><input bind:value={draft.reason} required maxlength="2000" /></Field>
  </FormDialog>
{/if}

<style>
  li button {
    flex: none;
  }
</style>
