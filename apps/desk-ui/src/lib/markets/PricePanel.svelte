<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX, type Market } from '../api/types.ts';
  import type { Mark } from '../chart/marks.ts';
  import TimeChart from '../chart/TimeChart.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import { inTermsOf } from '../orders/terms.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';

  let { market }: { market: Market } = $props();

  const { api } = useWorkspace();
  let span = $state<'minute' | 'hour' | 'day'>('minute');
  const history = new LiveQuery(
    ['market'],
    async () => {
      const params = { path: { id: market.id }, query: { limit: PAGE_SIZE_MAX, span } };
      const { items } = await dataOf(api.GET('/markets/{id}/candles', { params }));
      return items.map(({ start, close }) => ({ at: start, value: Number(close) })).toReversed();
    },
    { restMs: 1_000, key: () => span },
  );
  const marks = new LiveQuery(
    ['forecast', 'fill'],
    async (): Promise<Mark[]> => {
      const params = { query: { market: market.id, limit: PAGE_SIZE_MAX } };
      const [forecasts, fills] = await Promise.all([
        dataOf(api.GET('/forecasts', { params })),
        dataOf(api.GET('/fills', { params })),
      ]);
      return [
        ...forecasts.items
          .filter(({ shadow }) => !shadow)
          .map(({ at, probability }) => ({ at, value: probability, shape: 'ring' as const })),
        ...fills.items
          .filter(({ status }) => status !== 'voided')
          .map(({ at, outcome, side, price }): Mark => ({
            at,
            value: inTermsOf(outcome, price),
            shape: (side === 'buy') === (outcome === 'yes') ? 'up' : 'down',
          })),
      ];
    },
    { restMs: 3_000 },
  );
</script>

<Panel title="Price history">
  {#snippet aside()}
    <select aria-label="Each point is" bind:value={span}>
      {#each ['minute', 'hour', 'day'] as each (each)}<option value={each}>By the {each}</option>{/each}
    </select>
  {/snippet}
  <Loaded query={history}>
    {#snippet children(points)}
      {#if points.length > 1}
        <TimeChart
          label="The YES price"
          {points}
          marks={marks.value ?? []}
          format={cents}
          spanMin={0.1}
          bounds={[0, 1]}
        />
        <p class="row note key">
          <span><i data-tone="accent">━</i> YES mid</span>
          <span><i data-tone="warn">○</i> Our forecast</span>
          <span><i data-tone="good">▲</i> Bought YES or sold NO</span>
          <span><i data-tone="bad">▼</i> Bought NO or sold YES</span>
        </p>
      {:else}
        <Empty>There is no price history by the {span} yet.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  .key {
    column-gap: 16px;
    margin-top: 8px;
  }
  i {
    color: var(--tone);
    font-style: normal;
  }
</style>
