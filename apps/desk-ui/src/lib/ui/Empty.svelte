<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<p class="muted">{@render children()}</p>

<style>
  p {
    padding: 28px 16px;
    text-align: center;
    text-wrap: balance;
  }
</style>
