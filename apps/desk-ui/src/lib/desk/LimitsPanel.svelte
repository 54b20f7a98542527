<script lang="ts">
  import type { Desk, Portfolio } from '../api/types.ts';
  import { dollars, roundDollars, type Amount } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import type { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Meter from '../ui/Meter.svelte';
  import Panel from '../ui/Panel.svelte';
  import EditLimits from './EditLimits.svelte';
  import { asksForEveryOrder, limitInDollars, type LimitName } from './limits.ts';

  let { desk, portfolio }: { desk: Desk; portfolio: LiveQuery<Portfolio> } = $props();
</script>

{#snippet meter(label: string, used: Amount, name: LimitName)}
  {const limit = $derived(limitInDollars(desk, name))}
  <Meter {label} {used} {limit} reading="{dollars(used)} of {roundDollars(limit)}" />
{/snippet}

<Panel title="Risk against limits">
  {#snippet aside()}<EditLimits {desk} />{/snippet}
  <Loaded query={portfolio}>
    {#snippet children({ exposure, venues, profitToday, drawdown })}
      <div class="stack">
        {@render meter('Total exposure', exposure, 'deskLoss')}
        {#each venues as { venue, exposure } (venue)}
          {@render meter(`At ${labelOf(venue)}`, exposure, 'venueLoss')}
        {/each}
        {@render meter('Loss today', Math.max(0, -Number(profitToday)), 'dailyLoss')}
        {@render meter('Drawdown', drawdown, 'drawdown')}
        {#if asksForEveryOrder(desk.limits)}<p class="note">Every order needs approval.</p>{/if}
      </div>
    {/snippet}
  </Loaded>
</Panel>

<style>
  .stack {
    --gap: 11px;
  }
</style>
