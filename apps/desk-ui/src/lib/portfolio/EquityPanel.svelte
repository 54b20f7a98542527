<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import TimeChart from '../chart/TimeChart.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { roundDollars } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';

  let { bankroll }: { bankroll: string } = $props();

  const { api } = useWorkspace();
  const curve = new LiveQuery(
    ['portfolio', 'desk'],
    async () => {
      const { points } = await dataOf(api.GET('/portfolio/equity'));
      return points.map(({ at, equity }) => ({ at, value: Number(equity) }));
    },
    { restMs: 1_500 },
  );
</script>

<Panel title="Equity over time">
  {#snippet aside()}<span class="note">Dashed: the bankroll of {roundDollars(bankroll)}</span>{/snippet}
  <Loaded query={curve}>
    {#snippet children(points)}
      {#if points.length > 1}
        <TimeChart
          label="Equity"
          {points}
          format={roundDollars}
          baseline={Number(bankroll)}
          spanMin={Number(bankroll) / 200}
        />
      {:else}
        <Empty>The curve starts once the desk's clock has moved.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</Panel>
