<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Schemas } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import { decode, save } from './downloads.ts';
  import Patch from './Patch.svelte';

  interface Props {
    ticketId: string;
    branch: string;
    changes: NonNullable<NonNullable<Schemas['Workspace']['branch']>['changes']>;
  }
  let { ticketId, branch, changes }: Props = $props();

  const { api } = useWorkspace();
  const { commitCount, commits, fileCount, files, patch } = $derived(changes);
  let isPatchOpen = $state(false);

  async function download(): Promise<void> {
    save(decode(await dataOf(api.GET('/tickets/{id}/workspace/bundle', byId(ticketId)))));
  }
</script>

{#snippet rest(count: number)}
  {#if count > 0}<li class="note">and {quantity(count)} more</li>{/if}
{/snippet}

<details open={commitCount <= 10}>
  <summary>{quantity(commitCount)} {commitCount === 1 ? 'commit' : 'commits'}</summary>
  <ol class="stack tight">
    {#each commits as { hash, author, subject } (hash)}
      <li class="spread">
        <p>{subject} <span class="note">by {author}</span></p>
        <code class="figure">{hash.slice(0, 7)}</code>
      </li>
    {/each}
    {@render rest(commitCount - commits.length)}
  </ol>
</details>
<details open={fileCount <= 20}>
  <summary>{quantity(fileCount)} {fileCount === 1 ? 'file' : 'files'} changed</summary>
  <ul class="stack tight">
    {#each files as { path, added, removed }, index (index)}
      <li class="spread">
        <span>{path}</span>
        <span class="note figure">{added === null ? 'Binary or large' : `+${added} −${removed}`}</span>
      </li>
    {/each}
    {@render rest(fileCount - files.length)}
  </ul>
</details>
{#if patch === null}
  <p class="muted">The changes are too large to show here.</p>
{:else if patch !== ''}
  <details bind:open={isPatchOpen}>
    <summary>Line by line</summary>
    {#if isPatchOpen}<Patch {patch} />{/if}
  </details>
{/if}
<div class="stack tight">
  <div><ActionButton act={download}>Download the commits</ActionButton></div>
  <p class="note">Then, in your clone:</p>
  <pre>git fetch {ticketId}.bundle {branch}:{branch}</pre>
</div>

<style>
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  [open] > summary {
    margin-bottom: 6px;
  }
</style>
