<script lang="ts">
  import { cents } from '../format/numbers.ts';
  import type { PairSide } from './pairs.ts';

  let { side }: { side: PairSide } = $props();

  const priceOf = (price: string | undefined): string => (price ? cents(price) : '–');
</script>

{#if side.status === 'open'}YES bid {priceOf(side.bid)}, ask {priceOf(side.ask)}{:else}{side.status}{/if}
