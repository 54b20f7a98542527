<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactDollars, quantity } from '../format/numbers.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { providerKinds, type ModelPrice, type Provider } from './budgets.ts';
  import PriceDialog from './PriceDialog.svelte';

  let { provider, prices, onedit }: { provider: Provider; prices: ModelPrice[]; onedit: () => void } =
    $props();

  const workspace = useWorkspace();
  const { api } = workspace;
  const { name, kind, url, hasKey, ownNetwork } = $derived(provider);
  let pricing = $state<{ editing?: ModelPrice }>();
  let isRemoving = $state(false);

  function describe({ rates, tiers }: ModelPrice): string {
    if (!rates) return 'Its calls are refused until it has one.';
    const longer = tiers[0] ? `, and more above ${quantity(tiers[0].above)} tokens of input` : '';
    return `${exactDollars(rates.input)} in and ${exactDollars(rates.output)} out for a million tokens${longer}`;
  }

  const forget = (model: string): Promise<unknown> =>
    dataOf(api.DELETE('/prices/{provider}/{model}', { params: { path: { provider: name, model } } }));
</script>

<div class="stack tight" role="group" aria-label={name}>
  <p class="spread"><strong>{name}</strong><Badge>{providerKinds[kind]}</Badge></p>
  <p class="note">{url}{ownNetwork ? ' · own network' : ''} · {hasKey ? 'key stored' : 'no key'}</p>
  {#each prices as price (price.model)}
    <div class="spread price">
      <div>
        <p>
          {price.model}
          {#if price.source === 'override'}<Badge tone="accent">Your price</Badge>{/if}
          {#if price.source === null}<Badge tone="bad">No price</Badge>{/if}
        </p>
        <p class="note">{describe(price)}</p>
      </div>
      {#if workspace.can('manage')}
        <div class="row">
          <button class="quiet" onclick={() => (pricing = { editing: price })}>Change</button>
          {#if price.source === 'override'}
            <ActionButton look="quiet" act={() => forget(price.model)}>Reset</ActionButton>
          {/if}
        </div>
      {/if}
    </div>
  {/each}
  {#if workspace.can('manage')}
    <div class="row">
      <button onclick={onedit}>Edit</button>
      <button onclick={() => (pricing = {})}>Set a price</button>
      <button class="danger" onclick={() => (isRemoving = true)}>Remove</button>
    </div>
  {/if}
</div>

{#if pricing}
  <PriceDialog provider={name} editing={pricing.editing} onclose={() => (pricing = undefined)} />
{:else if isRemoving}
  <FormDialog
    title="Remove {name}?"
    action="Remove"
    look="destroy"
    submit={() => dataOf(api.DELETE('/providers/{name}', { params: { path: { name } } }))}
    onclose={() => (isRemoving = false)}
  >
    <p>Its key and your prices for it are erased, and the calls of agents that use it are refused.</p>
  </FormDialog>
{/if}

<style>
  .price {
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
