<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    /** Leaves the rail out. */
    brief: boolean;
    children: Snippet;
    rail: Snippet;
  }
  let { brief, children, rail }: Props = $props();
</script>

<div class={['request', { brief }]}>
  <div class="stack main">{@render children()}</div>
  {#if !brief}<div class="stack rail">{@render rail()}</div>{/if}
</div>

<style>
  .request {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 20px 24px;
  }
  .main :global(h2) {
    font-size: 1.1rem;
    letter-spacing: -0.01em;
  }
  .main > :global(dl) {
    display: grid;
    align-items: baseline;
    gap: 0 16px;
  }
  .main > :global(dl > dd + dt) {
    margin-top: 6px;
  }
  .rail {
    --gap: 20px;
  }

  @container (min-width: 560px) {
    .main > :global(dl) {
      grid-template-columns: 140px 1fr;
    }
  }
  @container (min-width: 900px) {
    .request:not(.brief) {
      grid-template-columns: minmax(0, 1fr) 350px;
    }
    .rail {
      padding-left: 24px;
      border-left: 1px solid var(--line);
    }
  }
</style>
