<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(['note'], () =>
    dataOf(workspace.api.GET('/notes', { params: { query: { agentId: agent.id } } })),
  );
</script>

{#if agent.runtime.kind !== 'builtin' || query.value?.items.length}
  <Panel title="Notes" flush>
    <Loaded {query}>
      {#snippet children({ items })}
        {#if items.length === 0}
          <Empty>It has kept no notes for its later runs.</Empty>
        {:else}
          <ul class="divided">
            {#each items as { id, title, text, updatedAt } (id)}
              <li class="stack tight">
                <div class="spread">
                  <p><strong>{title}</strong> <span class="note"><When at={updatedAt} relative /></span></p>
                  {#if workspace.can('work')}
                    <ActionButton
                      look="quiet"
                      act={() => dataOf(workspace.api.DELETE('/notes/{id}', byId(id)))}
                    >
                      Remove<span class="for-readers">&nbsp;{title}</span>
                    </ActionButton>
                  {/if}
                </div>
                <p class="written">{text}</p>
              </li>
            {/each}
          </ul>
        {/if}
      {/snippet}
    </Loaded>
  </Panel>
{/if}
