<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { isDatabaseDown } from '../api/database.svelte.ts';
  import type { LiveQuery } from '../live/query.svelte.ts';
  import Notice from './Notice.svelte';

  let { query, children }: { query: LiveQuery<Value>; children: Snippet<[Value]> } = $props();

  const hasValue = $derived(query.value !== undefined);
</script>

<!-- A lost connection or database is announced once for the whole page, not over everything that it has left old. -->
{#if query.failure && (!hasValue || (query.failure.status !== undefined && !isDatabaseDown()))}
  <div class="failure">
    <Notice tone="bad">
      <div class="spread">
        <p>{hasValue ? 'This is out of date.' : 'This could not be loaded.'} {query.failure.message}</p>
        <button onclick={() => query.refresh()}>Try again</button>
      </div>
    </Notice>
  </div>
{/if}
{#if query.value !== undefined}
  {@render children(query.value)}
{:else if !query.failure}
  <div class="loading" role="status" aria-busy="true">
    <span class="for-readers">Loading</span><i></i><i></i><i></i>
  </div>
{/if}

<style>
  .failure,
  .loading {
    padding: 16px;
  }
  .loading {
    display: grid;
    gap: 12px;
    animation: appear 0.3s 0.15s backwards;
  }
  i {
    width: 80%;
    height: 12px;
    border-radius: 4px;
    background: var(--line);
    &:last-child {
      width: 45%;
    }
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
