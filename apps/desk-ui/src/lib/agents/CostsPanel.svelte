<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import BudgetMeters from '../budgets/BudgetMeters.svelte';
  import { liveBudgets } from '../budgets/budgets.ts';
  import CostList from '../budgets/CostList.svelte';
  import Panel from '../ui/Panel.svelte';
  import Spend from './Spend.svelte';

  let { agent }: { agent: Agent } = $props();

  const budgets = liveBudgets();
  const budget = $derived(budgets.value?.find(({ id }) => id === agent.id));
</script>

<Panel title="Costs" flush>
  <div class="spend stack tight">
    {#if budget && budget.tokens.cap !== null}<BudgetMeters {budget} />{:else}<Spend {agent} />{/if}
  </div>
  <CostList agentId={agent.id} />
</Panel>

<style>
  .spend {
    padding: 12px 16px 14px;
    border-bottom: 1px solid var(--line);
  }
</style>
