<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Basket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import { priceMetBy } from '../orders/terms.ts';
  import Badge from '../ui/Badge.svelte';
  import { venueNameOf } from './terms.ts';

  let {
    leg,
    isWaiting,
    showsRules,
  }: { leg: Basket['legs'][number]; isWaiting: boolean; showsRules: boolean } = $props();

  const { api, connection } = useWorkspace();
  const market = new LiveQuery(['market'], () => dataOf(api.GET('/markets/{id}', byId(leg.market))));
  const offer = $derived(market.value && priceMetBy({ ...leg, side: 'buy' }, market.value.depth));
</script>

<li>
  <p><MarketLink of={leg} /> <span class="note">{venueNameOf(leg.market)}</span></p>
  <p class="row">
    <strong>{leg.outcome.toUpperCase()} at up to {cents(leg.price)}</strong>
    {#if isWaiting && market.value}
      <span class="note">
        {offer === undefined ? 'no offer' : cents(offer)}
        {connection.lostAt ? '(old)' : 'now'}
      </span>
      {#if (offer ?? Infinity) > Number(leg.price)}<Badge tone="warn">Would not fill</Badge>{/if}
    {/if}
  </p>
  {#if showsRules && market.value}
    <details open>
      <summary class="note">Rules at {venueNameOf(leg.market)}</summary>
      <p class="written note">{market.value.rules ?? 'The feed gave no rules for this market.'}</p>
    </details>
  {/if}
</li>
