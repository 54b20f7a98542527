<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Order } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import { describeTerms } from './terms.ts';
  import { liveUnknownOrders } from './unknown-orders.ts';

  const workspace = useWorkspace();
  const unknown = liveUnknownOrders();
  let absent = $state.raw<Order>();
  let reason = $state('');

  function ask(order: Order): void {
    [absent, reason] = [order, ''];
  }
</script>

{#snippet described(order: Order)}
  <div>
    <p><strong>{labelOf(describeTerms(order))}</strong> in <MarketLink of={order} /></p>
    <p class="note">
      Sent <When at={order.at} /> UTC.
      {#if order.venueOrderId}The venue's id is <code>{order.venueOrderId}</code>{/if}
    </p>
  </div>
{/snippet}

{#if unknown.value?.length}
  <Panel title="Unknown orders" flush>
    <ul class="divided">
      {#each unknown.value as order (order.id)}
        <li class="stack tight">
          {@render described(order)}
          <Notice tone={order.needsPerson ? 'bad' : 'warn'}>
            <strong>
              {order.needsPerson
                ? 'The venue cannot say whether it has this order. Look for it there.'
                : 'The desk is still asking the venue.'}
            </strong>
            Its capital stays reserved, and its market takes no new risk.
          </Notice>
          {#if workspace.can('trade')}
            <p><button onclick={() => ask(order)}>It is not at the venue</button></p>
          {/if}
        </li>
      {/each}
    </ul>
  </Panel>
{/if}

{#if absent}
  {const order = $derived(absent)}
  <FormDialog
    title="Is this order not at the venue?"
    action="Free its capital"
    look="destroy"
    submit={() => dataOf(workspace.api.POST('/orders/{id}/absent', { ...byId(order.id), body: { reason } }))}
    onclose={() => (absent = undefined)}
  >
    {@render described(order)}
    <p>
      Look at the account's open orders and trades first. The desk may then propose the same trade again, and
      if this order fills after all, it holds both.
    </p>
    <Field label="Reason" hint="What you looked at. It goes into the audit trail.">
      <input bind:value={reason} required maxlength="2000" />
    </Field>
  </FormDialog>
{/if}
