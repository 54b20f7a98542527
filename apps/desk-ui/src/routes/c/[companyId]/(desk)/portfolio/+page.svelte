<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents, dollars } from '#lib/format/numbers.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { contracts } from '#lib/orders/terms.ts';
  import AwaitingRedemption from '#lib/portfolio/AwaitingRedemption.svelte';
  import CloseDialog from '#lib/portfolio/CloseDialog.svelte';
  import ListTools from '#lib/portfolio/ListTools.svelte';
  import { livePortfolio } from '#lib/portfolio/live-portfolio.ts';
  import Badge from '#lib/ui/Badge.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Profit from '#lib/ui/Profit.svelte';
  import Table from '#lib/ui/Table.svelte';

  const workspace = useWorkspace();
  const query = livePortfolio();
  const bets = $derived(query.value?.bets);
  const canClose = $derived(workspace.can('trade'));
  // Kept here, since the dialog must outlast the row that it closes.
  let closing = $state.raw<{ only?: { market: string; marketTitle: string } }>();
</script>

<ListTools sheet="positions" />
<div class="card">
  <Loaded {query}>
    {#snippet children({ positions })}
      {#if positions.length > 0}
        <Table
          items={positions}
          keyOf={({ market, outcome }) => `${outcome} ${market}`}
          columns={[
            'Market',
            '#Holding',
            '#Paid',
            '#Mark',
            '#Fees',
            '#Value',
            '#Profit',
            ...(canClose ? [''] : []),
          ]}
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
            {#if canClose}<td><button onclick={() => (closing = { only: position })}>Close</button></td>{/if}
          {/snippet}
        </Table>
      {:else}
        <Empty>The desk holds no positions.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</div>
{#if bets && (Number(bets.staked) || Number(bets.profit))}
  <p class="muted">
    Exposure includes {dollars(bets.staked)} in open
    <a class="link" href={workspace.href('sportsbooks')}>sportsbook bets</a>, and equity includes
    <Profit amount={bets.profit} /> from settled ones.
  </p>
{/if}
{#if canClose && query.value?.positions.length}<div>
    <button class="danger" onclick={() => (closing = {})}>Close all</button>
  </div>{/if}
{#if closing}<CloseDialog only={closing.only} onclose={() => (closing = undefined)} />{/if}
{#if query.value?.awaitingRedemption.length}<AwaitingRedemption
    winnings={query.value.awaitingRedemption}
  />{/if}
