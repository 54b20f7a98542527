<script lang="ts">
  import { cents, dollars } from '#lib/format/numbers.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { contracts } from '#lib/orders/terms.ts';
  import AwaitingRedemption from '#lib/portfolio/AwaitingRedemption.svelte';
  import { livePortfolio } from '#lib/portfolio/live-portfolio.ts';
  import Badge from '#lib/ui/Badge.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Profit from '#lib/ui/Profit.svelte';
  import Table from '#lib/ui/Table.svelte';

  const query = livePortfolio();
</script>

<div class="card">
  <Loaded {query}>
    {#snippet children({ positions })}
      {#if positions.length > 0}
        <Table
          items={positions}
          keyOf={({ market, outcome }) => `${outcome} ${market}`}
          columns={['Market', '#Holding', '#Paid', '#Mark', '#Fees', '#Value', '#Profit']}
        >
          {#snippet cells(position)}
            <td><MarketLink of={position} /></td>
            <td>{contracts(position)}</td>
            <td>{cents(Number(position.cost) / Number(position.size))}</td>
            <td>
              {#if position.markStale}<Badge tone="warn" title="The book gives no price now.">old</Badge>{/if}
              {cents(position.mark)}
            </td>
            <td>{dollars(position.fees)}</td>
            <td>{dollars(position.value)}</td>
            <td><Profit amount={position.profit} /></td>
          {/snippet}
        </Table>
      {:else}
        <Empty>The desk holds no positions.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</div>
{#if query.value?.awaitingRedemption.length}<AwaitingRedemption
    winnings={query.value.awaitingRedemption}
  />{/if}
