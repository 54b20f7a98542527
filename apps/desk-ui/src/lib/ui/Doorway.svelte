<script lang="ts">
  import type { Snippet } from 'svelte';
  import { isDatabaseDown } from '../api/database.svelte.ts';
  import DatabaseDown from './DatabaseDown.svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<svelte:head><title>{title} · Vigil</title></svelte:head>

<!-- A page that belongs to no company. -->
<main class="stack">
  <a class="row" href="/"><img src="/icon.svg" alt="" width="28" height="28" /><strong>Vigil</strong></a>
  {#if isDatabaseDown()}<DatabaseDown />{/if}
  <div class="card stack">
    <h1>{title}</h1>
    {@render children()}
  </div>
</main>

<style>
  main {
    max-width: 540px;
    margin: 0 auto;
    padding: 10vh 16px 32px;
  }
  strong {
    font-size: 1.05rem;
  }
  .card {
    padding: 24px;
  }
</style>
