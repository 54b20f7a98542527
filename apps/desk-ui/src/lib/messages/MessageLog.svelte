<script lang="ts">
  import { untrack } from 'svelte';
  import { liveAgents } from '../agents/agents.ts';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import When from '../ui/When.svelte';

  interface Props {
    filter: { agentId?: string; between?: 'board' | 'agents' };
    size?: number;
    empty: string;
  }
  let { filter, size, empty }: Props = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const messages = new LivePages(
    ['message'],
    (paging) => dataOf(workspace.api.GET('/messages', { params: { query: { ...paging, ...filter } } })),
    { size: untrack(() => size), key: () => filter },
  );
</script>

<Paged pages={messages} {empty}>
  {#snippet children(items)}
    <ol class="divided">
      {#each items as { id, author, toId, body, createdAt } (id)}
        <li>
          <p>
            <strong>{author.name}</strong>
            <span class="note">
              to {toId ? agents.value?.find((agent) => agent.id === toId)?.name : 'the board'} ·
              <When at={createdAt} relative />
            </span>
          </p>
          <p class="written">{body}</p>
        </li>
      {/each}
    </ol>
  {/snippet}
</Paged>
