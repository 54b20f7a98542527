<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';
  import { liveUnknownOrders } from './unknown-orders.ts';

  const workspace = useWorkspace();
  const unknown = liveUnknownOrders();
  const orders = $derived(unknown.value ?? []);
  const needsPerson = $derived(orders.some((order) => order.needsPerson));
</script>

{#if orders.length > 0}
  <Notice tone={needsPerson ? 'bad' : 'warn'} banner>
    <p>
      <strong>The fate of {orders.length === 1 ? 'an order' : `${orders.length} orders`} is unknown.</strong>
      {needsPerson ? 'A person must look at the venue.' : 'The desk is asking the venue.'}
      <a class="link" href={workspace.href('portfolio', 'orders')}>See the orders</a>
    </p>
  </Notice>
{/if}
