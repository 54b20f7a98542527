<script lang="ts">
  import type { Funnel } from '../api/types.ts';
  import { quantity } from '../format/numbers.ts';
  import Notice from '../ui/Notice.svelte';

  let { funnel }: { funnel: Funnel } = $props();

  const counts = [
    ['watched', 'Watched'],
    ['priced', 'Priced'],
    ['withEdge', 'With edge'],
    ['sized', 'Sized'],
    ['denied', 'Denied'],
    ['filled', 'Filled'],
  ] as const;
</script>

<div class="stack summary">
  {#if funnel.blockers.length > 0}
    <Notice tone="warn">
      {#each funnel.blockers as blocker, index (index)}<p>{blocker}</p>{/each}
    </Notice>
  {/if}
  <dl>
    {#each counts as [name, label] (name)}
      <div>
        <dt class="note">{label}</dt>
        <dd class="figure">{quantity(funnel.counts[name])}</dd>
      </div>
    {/each}
  </dl>
  <p class="note">
    Counts of open markets; edge is after fees.
    {#if funnel.blockers.length === 0}Nothing holds the desk as a whole back.{/if}
  </p>
</div>

<style>
  .summary {
    --gap: 10px;
    container-type: inline-size;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 8px;
  }
  dd {
    font-size: 1.2rem;
    font-weight: 600;
  }
  @container (min-width: 480px) {
    dl {
      grid-template-columns: repeat(6, 1fr);
    }
  }
</style>
