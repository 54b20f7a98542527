<script lang="ts">
  import Meter from '../ui/Meter.svelte';
  import { amountIn, units } from './amounts.ts';
  import type { Budget } from './budgets.ts';

  let { budget }: { budget: Budget } = $props();
</script>

{#each units as unit (unit)}
  {const { cap, spent, reserved } = $derived(budget[unit])}
  {#if unit === 'dollars' || cap !== null}
    <Meter
      label={unit === 'dollars' ? 'Dollars' : 'Tokens'}
      reading="{amountIn(unit, spent)}{cap === null ? ', no cap' : ` of ${amountIn(unit, cap)}`}"
      used={Number(spent) + Number(reserved)}
      before={spent}
      limit={cap ?? Infinity}
      marked={cap !== null}
    />
  {/if}
{/each}
