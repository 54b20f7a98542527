<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Notice from '../ui/Notice.svelte';

  let { agentId }: { agentId: string } = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(
    ['run'],
    () => dataOf(workspace.api.GET('/agents/{id}/productivity', byId(agentId))),
    { restMs: 2_000 },
  );
  const counts = $derived(query.value);
</script>

{#if counts && counts.unproductiveRuns > 0}
  <Notice tone={counts.streak * 2 >= counts.streakMax ? 'warn' : 'neutral'}>
    Runs without a result this month: {counts.unproductiveRuns}, costing {dollars(counts.unproductiveSpend)}.
    {#if counts.streak > 0}In a row: {counts.streak}. It is paused at {counts.streakMax}.{/if}
  </Notice>
{/if}
