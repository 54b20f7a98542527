<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { smallDollars } from '../budgets/amounts.ts';
  import { roundDollars } from '../format/numbers.ts';
  import Meter from '../ui/Meter.svelte';

  let { agent }: { agent: Agent } = $props();

  const { spent, monthlyBudget } = $derived(agent);
</script>

<Meter
  label="This month"
  reading="{smallDollars(spent)}{monthlyBudget === null ? ', no cap' : ` of ${roundDollars(monthlyBudget)}`}"
  used={spent}
  limit={monthlyBudget ?? Infinity}
/>
