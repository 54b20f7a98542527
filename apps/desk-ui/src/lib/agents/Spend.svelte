<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { dollars, roundDollars } from '../format/numbers.ts';
  import Meter from '../ui/Meter.svelte';

  let { agent }: { agent: Agent } = $props();

  const { spent, monthlyBudget } = $derived(agent);
</script>

<Meter
  label="This month"
  reading="{dollars(spent)}{monthlyBudget === null ? ', no cap' : ` of ${roundDollars(monthlyBudget)}`}"
  used={spent}
  limit={monthlyBudget ?? Infinity}
/>
