<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import type { LivePages } from '../live/pages.svelte.ts';
  import Empty from './Empty.svelte';
  import Loaded from './Loaded.svelte';

  interface Props {
    pages: LivePages<Item>;
    empty: string;
    children: Snippet<[Item[]]>;
  }
  let { pages, empty, children: list }: Props = $props();

  const hasOlder = $derived(Boolean(pages.query.value?.nextCursor));
</script>

<Loaded query={pages.query}>
  {#snippet children({ items })}
    {#if items.length > 0}{@render list(items)}{:else}<Empty>{empty}</Empty>{/if}
  {/snippet}
</Loaded>
{#if hasOlder || !pages.isNewest}
  <div class="row">
    <button disabled={pages.isNewest} onclick={() => pages.showNewer()}>Newer</button>
    <button disabled={!hasOlder} onclick={() => pages.showOlder()}>Older</button>
  </div>
{/if}

<style>
  .row {
    justify-content: end;
    padding: 8px 16px;
    border-top: 1px solid var(--line);
  }
</style>
