<script lang="ts">
  import type { Portfolio } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars, percent, roundDollars, signedDollars } from '../format/numbers.ts';
  import type { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Profit from '../ui/Profit.svelte';
  import Stat from '../ui/Stat.svelte';
  import StatRow from '../ui/StatRow.svelte';

  let { portfolio }: { portfolio: LiveQuery<Portfolio> } = $props();

  const workspace = useWorkspace();
  const { spent, monthlyBudget } = $derived(workspace.company);
</script>

<div class="card">
  <Loaded query={portfolio}>
    {#snippet children({ equity, cash, profit, profitToday, fees, exposure, capital, drawdown })}
      <StatRow>
        <Stat
          label="Equity"
          context="{roundDollars(Math.round(Number(cash)))} in cash, {dollars(drawdown)} below its peak"
        >
          {dollars(equity)}
        </Stat>
        <Stat label="Profit after fees" context="{signedDollars(profitToday)} today, fees {dollars(fees)}">
          <Profit amount={profit} />
        </Stat>
        <Stat label="Exposure" context="{percent(Number(exposure) / Number(capital))} of capital at risk">
          {dollars(exposure)}
        </Stat>
        <Stat
          label="Agent spend"
          context={monthlyBudget ? `of ${roundDollars(monthlyBudget)} this month` : 'this month, all agents'}
        >
          {dollars(spent)}
        </Stat>
      </StatRow>
    {/snippet}
  </Loaded>
</div>

<style>
  .card {
    overflow: clip;
  }
</style>
