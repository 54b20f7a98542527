<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<dl class="facts">{@render children()}</dl>

<style>
  dl :global(dd) {
    text-align: left;
  }
</style>
