<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX, type Market } from '../api/types.ts';
  import TimeChart from '../chart/TimeChart.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';

  let { market }: { market: Market } = $props();

  const { api } = useWorkspace();
  const history = new LiveQuery(
    ['market'],
    async () => {
      const params = { path: { id: market.id }, query: { limit: PAGE_SIZE_MAX } };
      const { items } = await dataOf(api.GET('/markets/{id}/candles', { params }));
      return items.map(({ start, close }) => ({ at: start, value: Number(close) })).toReversed();
    },
    { restMs: 1_000 },
  );
</script>

<Panel title="Price history">
  {#snippet aside()}<span class="note">The YES mid, by the minute</span>{/snippet}
  <Loaded query={history}>
    {#snippet children(points)}
      {#if points.length > 1}
        <TimeChart label="The YES price" {points} format={cents} spanMin={0.1} bounds={[0, 1]} />
      {:else}
        <Empty>There is no price history yet.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</Panel>
