<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import FileDialog from './FileDialog.svelte';

  let { ticketId }: { ticketId: string } = $props();

  const { api } = useWorkspace();
  let steps = $state.raw<string[]>([]);
  let shown = $state<string>();
  const query = new LiveQuery(
    ['workspace'],
    () => {
      const params = { path: { id: ticketId }, query: { path: steps.join('/') } };
      return dataOf(api.GET('/tickets/{id}/workspace/files', { params }));
    },
    { key: () => steps },
  );
</script>

<div class="stack tight">
  {#if steps.length > 0}
    <nav class="row" aria-label="Folders">
      {#each ['Workspace', ...steps.slice(0, -1)] as step, depth (depth)}
        <button class="link" onclick={() => (steps = steps.slice(0, depth))}>{step}</button> /
      {/each}
      <strong>{steps.at(-1)}</strong>
    </nav>
  {/if}
  <Loaded {query}>
    {#snippet children({ entries, isComplete })}
      <ul class="stack tight">
        {#each entries as { name, kind, bytes }, index (index)}
          <li class="spread">
            {#if kind === 'folder'}
              <button class="link" onclick={() => (steps = [...steps, name])}>{name}/</button>
            {:else if kind === 'file'}
              <button class="link" onclick={() => (shown = [...steps, name].join('/'))}>{name}</button>
              <span class="note figure">{quantity(bytes)} bytes</span>
            {:else}
              {name} <span class="note figure">{kind === 'link' ? 'A link' : 'Not a file'}</span>
            {/if}
          </li>
        {:else}
          <li class="muted">This folder is empty.</li>
        {/each}
        {#if !isComplete}<li class="note">It has more than can be listed.</li>{/if}
      </ul>
    {/snippet}
  </Loaded>
</div>
{#if shown}<FileDialog {ticketId} path={shown} onclose={() => (shown = undefined)} />{/if}

<style>
  button {
    flex: 0 1 auto;
    min-height: 24px;
    font-weight: inherit;
    text-align: left;
    white-space: normal;
  }
</style>
