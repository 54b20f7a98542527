<script lang="ts">
  import type { Basket } from '../api/types.ts';
  import { cents } from '../format/numbers.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import { venueNameOf } from './terms.ts';

  let { legs }: { legs: readonly Omit<Basket['legs'][number], 'filled' | 'cost'>[] } = $props();
</script>

{#each legs as leg (leg.market)}
  <p>
    <MarketLink of={leg} />
    <span class="note">
      {leg.outcome.toUpperCase()} up to {cents(leg.price)} at {venueNameOf(leg.market)}
    </span>
  </p>
{/each}
