<script lang="ts">
  import Icon from '../ui/Icon.svelte';
  import type { Pair } from './pairs.ts';

  let { findings }: { findings: Pair['findings'] } = $props();

  const looks = {
    conflict: { icon: 'cross', tone: 'bad', label: 'Differs' },
    doubt: { icon: 'alert', tone: 'warn', label: 'In doubt' },
    note: { icon: 'info', tone: 'neutral', label: 'Note' },
    agreement: { icon: 'check', tone: 'good', label: 'Agrees' },
  } as const;
</script>

<ul class="stack tight">
  {#each findings as { kind, text }, index (index)}
    <li data-tone={looks[kind].tone}>
      <span class="mark"><Icon name={looks[kind].icon} size={15} /></span>
      <span><span class="for-readers">{looks[kind].label}:</span> {text}</span>
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    gap: 8px;
  }
  .mark {
    flex: none;
    padding-top: 2px;
    color: var(--tone);
  }
</style>
