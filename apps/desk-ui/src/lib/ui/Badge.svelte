<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone.ts';

  let { tone = 'neutral', title, children }: { tone?: Tone; title?: string; children: Snippet } = $props();
</script>

<span data-tone={tone} {title}>{@render children()}</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    padding: 1px 7px;
    border-radius: 5px;
    background: var(--wash);
    color: var(--tone);
    font-size: 0.75rem;
    font-weight: 550;
    line-height: 1.55;
    white-space: nowrap;
  }
</style>
