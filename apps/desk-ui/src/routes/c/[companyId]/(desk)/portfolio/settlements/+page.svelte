<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { dollars } from '#lib/format/numbers.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { describePayout } from '#lib/markets/result.ts';
  import ResultSource from '#lib/markets/ResultSource.svelte';
  import { contracts } from '#lib/orders/terms.ts';
  import ListTools from '#lib/portfolio/ListTools.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import Profit from '#lib/ui/Profit.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pages = new LivePages(['settlement'], (query) =>
    dataOf(workspace.api.GET('/settlements', { params: { query } })),
  );
</script>

<ListTools sheet="settlements" />
<div class="card">
  <Paged {pages} empty="No position has settled yet.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Market', 'Result', '#Held', '#Cost', '#Fees', '#Paid out', '#Profit', '#Time', '']}
      >
        {#snippet cells(settlement)}
          <td><MarketLink of={settlement} /></td>
          <td class="wide">
            {describePayout(settlement.payout)}
            <ResultSource source={settlement.resultSource} />
          </td>
          <td>{contracts(settlement)}</td>
          <td>{dollars(settlement.cost)}</td>
          <td>{dollars(settlement.fees)}</td>
          <td>{dollars(settlement.proceeds)}</td>
          <td><Profit amount={settlement.profit} /></td>
          <td class="muted"><When at={settlement.at} /></td>
          <td>
            <a
              class="link"
              href="{workspace.href('portfolio', 'fills')}?market={encodeURIComponent(settlement.market)}"
            >
              Its fills
            </a>
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
