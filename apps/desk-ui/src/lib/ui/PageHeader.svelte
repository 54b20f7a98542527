<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    parent?: { label: string; href: string };
    about?: string | Snippet;
    children?: Snippet;
  }
  let { title, parent, about, children }: Props = $props();
</script>

<svelte:head><title>{title} · Vigil</title></svelte:head>

<header>
  <div class="words">
    {#if parent}<a class="note" href={parent.href}>← {parent.label}</a>{/if}
    <h1>{title}</h1>
    {#if typeof about === 'string'}
      <p class="muted">{about}</p>
    {:else if about}
      <div class="row muted">{@render about()}</div>
    {/if}
  </div>
  {#if children}<div class="row">{@render children()}</div>{/if}
</header>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    justify-content: space-between;
    gap: 10px 24px;
  }
  .words {
    display: grid;
    flex: 1 1 320px;
    justify-items: start;
    gap: 4px;
  }
</style>
