<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** For a table or a list, which brings its own padding. */
    flush?: boolean;
    aside?: Snippet;
    children: Snippet;
  }
  let { title, flush = false, aside, children }: Props = $props();
</script>

<section class="card" aria-label={title}>
  <header>
    <h2>{title}</h2>
    {#if aside}<div class="row">{@render aside()}</div>{/if}
  </header>
  <div class={{ padded: !flush }}>{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template: auto 1fr / minmax(0, 1fr);
    overflow: clip;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 4px 12px;
    min-height: 44px;
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
  }
  .row {
    max-width: 100%;
  }
  .padded {
    padding: 14px 16px;
  }
</style>
