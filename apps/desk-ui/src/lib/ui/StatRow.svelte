<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<!-- Four figures that fill a card. -->
<div>{@render children()}</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 1px;
    background: var(--line);
    > :global(*) {
      padding: 12px 16px;
      background: var(--surface);
    }
  }
  @media (max-width: 1000px) {
    div {
      --stat-size: 1.2rem;
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
