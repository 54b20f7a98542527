<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { PAGE_SIZE_MAX } from '#lib/api/types.ts';
  import { liveBasket } from '#lib/baskets/live.ts';
  import Outcome from '#lib/baskets/Outcome.svelte';
  import { venueNameOf } from '#lib/baskets/terms.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents, dollars, quantity } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { describeTerms } from '#lib/orders/terms.ts';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Stat from '#lib/ui/Stat.svelte';
  import StatRow from '#lib/ui/StatRow.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const { api } = workspace;
  const query = liveBasket(() => params.basketId);
  const orders = new LiveQuery(
    ['basket'],
    () =>
      dataOf(api.GET('/orders', { params: { query: { basketId: params.basketId, limit: PAGE_SIZE_MAX } } })),
    { key: () => params.basketId },
  );
</script>

<PageHeader title="Basket" parent={{ label: 'Baskets', href: workspace.href('baskets') }} />
<Loaded {query}>
  {#snippet children(basket)}
    <p class="written">
      {basket.author.name}{basket.strategy ? `, for ${basket.strategy}` : ''}: {basket.reason}
    </p>
    <Outcome {basket} />
    <div class="card">
      <StatRow>
        <Stat label="Hedged" context="of {quantity(basket.size)} in each leg">{quantity(basket.hedged)}</Stat>
        <Stat label="Cost" context="of what it kept, with fees">
          {dollars(basket.legs.reduce((sum, { cost }) => sum + Number(cost), 0))}
        </Stat>
        <Stat label="Should pay" context="at {cents(basket.payout)} a set">
          {dollars(Number(basket.hedged) * Number(basket.payout))}
        </Stat>
        <Stat label="Lost selling back" context="of at most {dollars(basket.unwindLossMax)}">
          {dollars(basket.unwindLoss)}
        </Stat>
      </StatRow>
    </div>
    <Panel title="Legs" flush>
      <Table
        items={basket.legs}
        keyOf={({ market }) => market}
        columns={['Market', 'Buys', '#Worst price', '#Kept', '#Cost']}
      >
        {#snippet cells(leg)}
          <td><MarketLink of={leg} /> <span class="note">{venueNameOf(leg.market)}</span></td>
          <td>{leg.outcome.toUpperCase()}</td>
          <td>{cents(leg.price)}</td>
          <td>{quantity(leg.filled)}</td>
          <td>{dollars(leg.cost)}</td>
        {/snippet}
      </Table>
    </Panel>
    <Panel title="Orders" flush>
      <Loaded query={orders}>
        {#snippet children({ items })}
          {#if items.length === 0}
            <Empty>It has sent no order.</Empty>
          {:else}
            <Table
              items={items.toReversed()}
              keyOf={({ id }) => id}
              columns={['Market', 'Order', '#Filled', 'Status', '#Time']}
            >
              {#snippet cells(order)}
                <td>
                  <MarketLink of={order} /> <span class="note">{venueNameOf(order.market)}</span>
                  {#if order.statusReason}<p class="note">{labelOf(order.statusReason)}</p>{/if}
                </td>
                <td class="wide figure">{labelOf(describeTerms(order))}</td>
                <td>
                  {quantity(order.filled)}
                  {#if Number(order.provisional) > 0}<p class="note">
                      +{quantity(order.provisional)} provisional
                    </p>{/if}
                </td>
                <td><Status status={order.status} /></td>
                <td class="muted"><When at={order.at} /></td>
              {/snippet}
            </Table>
          {/if}
        {/snippet}
      </Loaded>
    </Panel>
  {/snippet}
</Loaded>
