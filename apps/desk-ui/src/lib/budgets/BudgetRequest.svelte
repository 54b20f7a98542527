<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import Stat from '../ui/Stat.svelte';
  import { amountIn, units } from './amounts.ts';

  let { approval }: { approval: Approval } = $props();

  type Raise = Record<'spent' | 'from' | 'to', string | number>;
  const isPaused = $derived(approval.requestedBy.kind === 'system');
</script>

{#each units as unit (unit)}
  {const raise = $derived(approval.terms[unit] as Raise | undefined)}
  {#if raise}
    <div class="pair">
      <Stat label={unit === 'dollars' ? 'Spent' : 'Tokens used'} context="this month">
        {amountIn(unit, raise.spent)}
      </Stat>
      <Stat label="Budget" context={isPaused ? 'work is paused' : 'a month'}>
        {amountIn(unit, raise.from)}
      </Stat>
      <Stat label="Asked for" context={isPaused ? 'work resumes' : 'a month'}>
        {amountIn(unit, raise.to)}
      </Stat>
    </div>
  {/if}
{/each}

<style>
  .pair {
    --stat-size: 1.15rem;
    --least: 90px;
    max-width: 620px;
  }
</style>
