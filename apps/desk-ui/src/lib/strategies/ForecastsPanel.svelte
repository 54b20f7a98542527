<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, percent } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Table from '../ui/Table.svelte';
  import When from '../ui/When.svelte';

  let { strategy }: { strategy: string } = $props();

  const { api } = useWorkspace();
  const pages = new LivePages(
    ['forecast'],
    (paging) => dataOf(api.GET('/forecasts', { params: { query: { ...paging, strategy } } })),
    { size: 10, key: () => strategy, restMs: 2_000 },
  );
</script>

<Panel title="Forecasts" flush>
  <Paged {pages} empty="It has made no forecast yet. Any baskets that it finds are on the Baskets page.">
    {#snippet children(items)}
      <Table {items} keyOf={({ id }) => id} columns={['Market', '#Forecast', '#Price', '#Time']}>
        {#snippet cells(forecast)}
          <td>
            <MarketLink of={forecast} />
            <p class="muted">{forecast.reason}</p>
            <p class="note">Version {forecast.version}{forecast.shadow ? ', in shadow' : ''}</p>
          </td>
          <td>
            {percent(forecast.probability)}
            {#if forecast.probability !== forecast.rawProbability}
              <p class="note">from {percent(forecast.rawProbability)}</p>
            {/if}
          </td>
          <td>{forecast.mid ? cents(forecast.mid) : 'None'}</td>
          <td class="muted"><When at={forecast.at} /></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>
