<script lang="ts">
  import type { Goal } from '../api/types.ts';
  import Badge from '../ui/Badge.svelte';
  import Meter from '../ui/Meter.svelte';
  import { formatByUnit } from './goals.ts';

  let { goal }: { goal: Pick<Goal, 'title' | 'target' | 'progress'> } = $props();

  const { title, target, progress } = $derived(goal);
</script>

<div class="stack">
  {#if target && progress}
    {const format = $derived(formatByUnit[progress.unit])}
    {const isCeiling = $derived(target.bound === 'at-most')}
    {const tone = $derived(progress.met ? 'good' : isCeiling ? 'bad' : 'neutral')}
    <div class="spread">
      <h3>{title}</h3>
      <Badge {tone}>
        {isCeiling ? (progress.met ? 'Within' : 'Exceeded') : progress.met ? 'Met' : 'Not met'}
      </Badge>
    </div>
    <div class="note">
      <Meter
        label={progress.label}
        reading="{format(progress.current)} of {isCeiling ? 'at most ' : ''}{format(target.value)}"
        used={progress.current}
        limit={target.value}
        tone={tone === 'neutral' ? 'accent' : tone}
      />
    </div>
  {:else}
    <h3>{title}</h3>
  {/if}
</div>

<style>
  .stack {
    gap: 2px;
  }
  h3 {
    font-weight: 500;
  }
</style>
