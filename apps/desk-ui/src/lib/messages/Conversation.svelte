<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import When from '../ui/When.svelte';
  import Composer from './Composer.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const messages = new LivePages(['message'], (paging) =>
    dataOf(
      workspace.api.GET('/messages', {
        params: { query: { ...paging, agentId: agent.id, between: 'board' } },
      }),
    ),
  );
  const runs = new LiveQuery(['run'], () =>
    dataOf(workspace.api.GET('/runs', { params: { query: { agentId: agent.id, limit: 1 } } })),
  );
  const newest = $derived(messages.query.value?.items[0]);
  const run = $derived(runs.value?.items.find(({ status }) => status === 'running'));
</script>

<section class="card" aria-label="Conversation with {agent.name}">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
  <div class="thread" role="log" aria-label="Messages" tabindex="0">
    <div>
      <Paged pages={messages} empty="Nothing has been said yet. A message wakes {agent.name}.">
        {#snippet children(items)}
          <ol class="stack">
            {#each items.toReversed() as { id, author, body, runId, createdAt } (id)}
              <li data-author={author.kind}>
                <p class="note">
                  {author.name} · <When at={createdAt} relative />
                  {#if runId}· <a href={workspace.href('agents', agent.id, 'runs', runId)}>its run</a>{/if}
                </p>
                <p class="written">{body}</p>
              </li>
            {/each}
          </ol>
        {/snippet}
      </Paged>
      {#if newest?.fromId === null && messages.isNewest && agent.status === 'active'}
        <p class="note waiting">
          {#if run}
            <a class="link" href={workspace.href('agents', agent.id, 'runs', run.id)}>
              {agent.name} is working…
            </a>
          {:else}
            Waiting for {agent.name}…
          {/if}
        </p>
      {/if}
    </div>
  </div>
  {#if workspace.can('manage') && agent.status !== 'fired'}<Composer {agent} />{/if}
</section>

<style>
  /* Reversed, it opens at its end and stays there as messages arrive, unless the reader has scrolled up. */
  .thread {
    display: flex;
    flex-direction: column-reverse;
    height: max(240px, 100dvh - 330px);
    overflow-y: auto;
  }
  ol {
    --gap: 12px;
    padding: 16px;
  }
  li {
    display: grid;
    justify-items: start;
    gap: 2px;
    max-width: 88%;
  }
  .written {
    padding: 8px 12px;
    border-radius: 10px;
    background: var(--sunken);
  }
  [data-author='person'] {
    justify-self: end;
    justify-items: end;
    .written {
      background: var(--accent-wash);
    }
  }
  [data-author='system'] .written {
    border: 1px dashed var(--line-strong);
    background: none;
  }
  .waiting {
    padding: 0 16px 12px;
  }
</style>
