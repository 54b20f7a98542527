<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { dollars } from '../format/numbers.ts';
  import Stat from '../ui/Stat.svelte';

  let { approval }: { approval: Approval } = $props();

  const term = (name: string): string => dollars(Number(approval.terms[name]));
</script>

<div class="pair">
  <Stat label="Spent" context="this month">{term('spent')}</Stat>
  <Stat label="Budget" context="work is paused">{term('from')}</Stat>
  <Stat label="Asked for" context="work resumes">{term('to')}</Stat>
</div>

<style>
  .pair {
    --stat-size: 1.15rem;
    --least: 90px;
    max-width: 620px;
  }
</style>
