<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';

  let { runId }: { runId: string } = $props();

  const { api } = useWorkspace();
  const query = new LiveQuery([], () => dataOf(api.GET('/runs/{id}/briefing', byId(runId))));
</script>

{#if query.failure?.status === 404}
  <p class="muted">No briefing is kept for this run.</p>
{:else}
  <Loaded {query}>
    {#snippet children({ instructions, situation })}<pre>{`${instructions}\n\n${situation}`}</pre>{/snippet}
  </Loaded>
{/if}

<style>
  pre {
    margin: 0;
    font: var(--small) / 1.65 var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
