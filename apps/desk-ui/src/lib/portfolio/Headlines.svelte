<script lang="ts">
  import type { Portfolio } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars, percent, roundDollars, signedDollars } from '../format/numbers.ts';
  import type { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Profit from '../ui/Profit.svelte';
  import Stat from '../ui/Stat.svelte';

  let { portfolio }: { portfolio: LiveQuery<Portfolio> } = $props();

  const workspace = useWorkspace();
  const { spent, monthlyBudget } = $derived(workspace.company);
</script>

<div class="card">
  <Loaded query={portfolio}>
    {#snippet children({ equity, cash, profit, profitToday, fees, exposure, capital })}
      <div class="figures">
        <Stat label="Equity" context="{dollars(cash)} of it in cash">{dollars(equity)}</Stat>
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
      </div>
    {/snippet}
  </Loaded>
</div>

<style>
  .card {
    overflow: clip;
  }
  .figures {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 1px;
    background: var(--line);
    > :global(*) {
      padding: 12px 16px;
      background: var(--surface);
    }
  }
  @media (max-width: 1000px) {
    .figures {
      --stat-size: 1.2rem;
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
