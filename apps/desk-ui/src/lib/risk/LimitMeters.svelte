<script lang="ts">
  import type { Desk, RiskReport } from '../api/types.ts';
  import EditLimits from '../desk/EditLimits.svelte';
  import { dollars, roundDollars } from '../format/numbers.ts';
  import Meter from '../ui/Meter.svelte';
  import Panel from '../ui/Panel.svelte';

  let { desk, uses }: { desk: Desk; uses: RiskReport['limits'] } = $props();

  const titles: Record<string, string> = {
    eventLoss: 'Largest events',
    marketLoss: 'Largest markets',
    categoryLoss: 'Categories',
    strategyLoss: 'Strategies',
  };
  const groups = $derived(Map.groupBy(uses, ({ limit }) => titles[limit] ?? 'The desk'));
</script>

<Panel title="Use of each limit" flush>
  {#snippet aside()}<EditLimits {desk} />{/snippet}
  <div class="divided">
    {#each groups as [title, group] (title)}
      <div class="stack">
        <h3>{title}</h3>
        {#each group as { label, used, max }, index (index)}
          <Meter {label} {used} limit={max} reading="{dollars(used)} of {roundDollars(max)}" marked />
        {/each}
      </div>
    {/each}
    <p class="note">The mark is at 80%, where an alert is raised.</p>
  </div>
</Panel>

<style>
  .stack {
    --gap: 11px;
    padding-bottom: 16px;
  }
</style>
