<script lang="ts">
  import type { Verdict } from '../api/types.ts';
  import { dollars, roundDollars } from '../format/numbers.ts';
  import Meter from '../ui/Meter.svelte';

  let { verdict }: { verdict: Pick<Verdict, 'limitUse'> } = $props();

  const labels: Record<string, string> = {
    orderLoss: 'Order',
    marketLoss: 'Market',
    eventLoss: 'Event',
    categoryLoss: 'Category',
    strategyLoss: 'Strategy',
    venueLoss: 'Venue',
    deskLoss: 'Desk',
  };
</script>

<section class="stack">
  <h3>Limits, before and after</h3>
  {#each verdict.limitUse as { name, before, after, limit } (name)}
    <Meter
      label={labels[name] ?? name}
      reading="{roundDollars(before)} → {dollars(after)} of {roundDollars(limit)}"
      used={after}
      {before}
      {limit}
    />
  {/each}
</section>

<style>
  section {
    --gap: 8px;
  }
</style>
