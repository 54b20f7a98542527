<script lang="ts">
  import Verdict from './Verdict.svelte';
  import { figureOf, uncertaintyOf, type Finding } from './words.ts';

  let { findings }: { findings: readonly Finding[] } = $props();
</script>

<div class="stack tight">
  {#each findings as { measure, label, unit, value, detail, test } (measure)}
    <div>
      <div class="spread">
        <span>
          {label}
          {#if test}<Verdict verdict={test.verdict} />{/if}
        </span>
        <strong class="figure">{figureOf(unit, value)}</strong>
      </div>
      <p class="note">
        {#if test}{uncertaintyOf(unit, test)}. The standard is {figureOf(unit, test.standard)}.{/if}
        {detail}
      </p>
    </div>
  {/each}
</div>
