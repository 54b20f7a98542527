<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import { describeEnding, describeFills, isWorking } from './fills.ts';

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
    {const traded = $derived(fills.length > 0 ? describeFills(fills) : '')}
    {#if order.status === 'filled'}
      <Notice tone="good"><strong>Filled.</strong> {traded}</Notice>
    {:else if order.status === 'unknown'}
      <Notice tone="warn">
        <strong>Unknown.</strong> The venue has not said what became of it. {traded}
      </Notice>
    {:else if isWorking(order)}
      <Notice tone="accent"><strong>Sent.</strong> The order is with the venue. {traded}</Notice>
    {:else}
      <Notice tone="warn">
        <strong>{traded ? 'Partly filled.' : 'Not filled.'}</strong>
        {traded}
        {describeEnding(order)}
      </Notice>
    {/if}
  {/snippet}
</Loaded>
