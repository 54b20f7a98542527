<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, context, children }: { label: string; context: string; children: Snippet } = $props();
</script>

<div role="group" aria-label={label}>
  <p class="note">{label}</p>
  <p class="value figure">{@render children()}</p>
  <p class="note">{context}</p>
</div>

<style>
  .value {
    font-size: var(--stat-size, 1.4rem);
    font-weight: 600;
    line-height: 1.35;
    letter-spacing: -0.02em;
  }
</style>
