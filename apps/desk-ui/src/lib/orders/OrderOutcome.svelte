<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { describeEnding, describeFills, describeUnbooked, isWorking } from './fills.ts';

  let { orderId }: { orderId: string } = $props();

  const { api } = useWorkspace();
  const outcome = new LiveQuery(
    ['order', 'fill'],
    async () => {
      // In this order, so that an order that has ended is never shown without its fills.
      const order = await dataOf(api.GET('/orders/{id}', byId(orderId)));
      const query = { orderId, limit: PAGE_SIZE_MAX };
      return { order, fills: (await dataOf(api.GET('/fills', { params: { query } }))).items };
    },
    { key: () => orderId },
  );
</script>

<Loaded query={outcome}>
  {#snippet children({ order, fills })}
    {const booked = $derived(fills.filter(({ status }) => status === 'confirmed'))}
    {const traded = $derived(
      [
        booked.length > 0 ? describeFills(booked) : '',
        describeUnbooked(fills, 'provisional'),
        describeUnbooked(fills, 'voided'),
      ].join(' '),
    )}
    {#if order.status !== 'unknown' && fills.some(({ status }) => status === 'provisional')}
      <Notice tone="accent"><strong>Matched.</strong> {traded}</Notice>
    {:else if order.status === 'filled' && !fills.some(({ status }) => status === 'voided')}
      <Notice tone="good"><strong>Filled.</strong> {traded}</Notice>
    {:else if order.status === 'unknown'}
      <Notice tone="warn">
        <strong>Unknown.</strong> The venue has not said what became of it. {traded}
      </Notice>
    {:else if isWorking(order)}
      <Notice tone="accent"><strong>Sent.</strong> The order is with the venue. {traded}</Notice>
    {:else}
      <Notice tone="warn">
        <strong>{booked.length > 0 ? 'Partly filled.' : 'Not filled.'}</strong>
        {traded}
        {#if order.status !== 'filled'}{describeEnding(order)}{/if}
      </Notice>
    {/if}
  {/snippet}
</Loaded>
