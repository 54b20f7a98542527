<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Status from '../ui/Status.svelte';
  import When from '../ui/When.svelte';
  import { lineOf } from './verifier.ts';

  let { ticket }: { ticket: Ticket } = $props();

  const workspace = useWorkspace();
  const verifications = new LivePages(
    ['ticket'],
    (query) =>
      dataOf(
        workspace.api.GET('/tickets/{id}/verifications', { params: { path: { id: ticket.id }, query } }),
      ),
    { size: 5 },
  );
</script>

<Panel title="Verifier" flush>
  {#snippet aside()}<code>{lineOf(ticket.verifier)}</code>{/snippet}
  <Paged pages={verifications} empty="It runs in the ticket's workspace when the ticket is set to done.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as { id, status, summary, output, createdAt }, index (id)}
          <li class="stack tight">
            <p class="row">
              <Status {status} />
              {summary}
              <span class="note"><When at={createdAt} relative /></span>
            </p>
            {#if output}
              <details open={index === 0}>
                <summary class="note">Output</summary>
                <pre>{output}</pre>
              </details>
            {/if}
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>

<style>
  pre {
    max-height: 320px;
    margin-top: 6px;
    overflow-y: auto;
  }
</style>
