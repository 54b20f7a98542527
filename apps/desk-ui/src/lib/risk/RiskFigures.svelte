<script lang="ts">
  import type { RiskReport } from '../api/types.ts';
  import { dollars, percent } from '../format/numbers.ts';
  import Stat from '../ui/Stat.svelte';
  import StatRow from '../ui/StatRow.svelte';

  let { report }: { report: RiskReport } = $props();

  const { exposure, worstOutcome, concentration, locked } = $derived(report);
</script>

<div class="card">
  <StatRow>
    <Stat label="Exposure" context="the most that can be lost">{dollars(exposure)}</Stat>
    <Stat label="Worst single outcome" context={worstOutcome?.label ?? 'nothing is at stake'}>
      {worstOutcome ? dollars(worstOutcome.loss) : '–'}
    </Stat>
    <Stat label="Concentration" context="of exposure is in that event">
      {worstOutcome ? percent(concentration) : '–'}
    </Stat>
    <Stat label="Locked capital" context="in positions, at cost">
      {dollars(locked.reduce((sum, { cost }) => sum + Number(cost), 0))}
    </Stat>
  </StatRow>
</div>

<style>
  .card {
    overflow: clip;
  }
</style>
