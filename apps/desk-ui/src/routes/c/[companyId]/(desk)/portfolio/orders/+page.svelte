<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents, quantity } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { isWorking } from '#lib/orders/fills.ts';
  import { contracts } from '#lib/orders/terms.ts';
  import UnknownOrders from '#lib/orders/UnknownOrders.svelte';
  import ListTools from '#lib/portfolio/ListTools.svelte';
  import ActionButton from '#lib/ui/ActionButton.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pages = new LivePages(['order', 'fill'], (query) =>
    dataOf(workspace.api.GET('/orders', { params: { query } })),
  );

  function cancel(id: string): Promise<unknown> {
    return dataOf(workspace.api.POST('/orders/{id}/cancel', { ...byId(id), body: {} }));
  }
</script>

<UnknownOrders />
<ListTools sheet="orders" />
<div class="card">
  <Paged {pages} empty="The gate has accepted no order yet.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Market', 'Order', '#Limit', '#Filled', 'Status', 'By', '#Time', '']}
      >
        {#snippet cells(order)}
          <td>
            <MarketLink of={order} />{#if order.statusReason}<p class="note">
                {labelOf(order.statusReason)}
              </p>{/if}
            {#if order.venueOrderId && workspace.desk?.mode === 'live'}
              <p class="note">Venue's id: <span class="id">{order.venueOrderId}</span></p>
            {/if}
          </td>
          <td class="figure">
            <a class="link" href={workspace.href('replay', 'proposal', order.proposalId)}>
              {labelOf(order.side)}
              {contracts(order)}
            </a>
          </td>
          <td>{cents(order.price)}</td>
          <td>
            {quantity(order.filled)}
            {#if Number(order.provisional) > 0}<p class="note">
                +{quantity(order.provisional)} provisional
              </p>{/if}
          </td>
          <td><Status status={order.status} /></td>
          <td class="muted">{order.author.name}</td>
          <td class="muted"><When at={order.at} /></td>
          <td>
            {#if isWorking(order) && workspace.can('trade')}<ActionButton act={() => cancel(order.id)}>
                Cancel
              </ActionButton>{/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>

<style>
  .id {
    font-family: var(--mono);
    font-size: 0.7rem;
    user-select: all;
  }
</style>
