<script lang="ts">
  import Verdict from './Verdict.svelte';
  import { figureOf, uncertaintyOf, type Comparison } from './words.ts';

  let { comparison }: { comparison: Comparison } = $props();
</script>

<div class="stack tight">
  {#each comparison.measures as contest (contest.measure)}
    {const { label, unit, incumbent, successor, value, verdict } = $derived(contest)}
    <div>
      <p>{label} <Verdict {verdict} /></p>
      <p class="note">
        {#if value !== null}
          Incumbent {figureOf(unit, incumbent)}, successor {figureOf(unit, successor)}, a difference of
          {figureOf(unit, value)}.
        {/if}
        {uncertaintyOf(unit, contest)}.
      </p>
    </div>
  {/each}
</div>
