<script lang="ts">
  import { untrack } from 'svelte';
  import { liveAgents } from '../agents/agents.ts';
  import { dataOf } from '../api/client.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Status from '../ui/Status.svelte';
  import When from '../ui/When.svelte';
  import { statusLabels } from './statuses.ts';

  interface Props {
    filter?: { status?: Ticket['status']; assigneeId?: string; parentId?: string };
    size?: number;
    empty: string;
  }
  let { filter, size, empty }: Props = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const tickets = new LivePages(
    ['ticket'],
    (paging) => dataOf(workspace.api.GET('/tickets', { params: { query: { ...paging, ...filter } } })),
    { size: untrack(() => size), key: () => filter },
  );
</script>

<Paged pages={tickets} {empty}>
  {#snippet children(items)}
    <ul class="divided">
      {#each items as { id, title, status, assigneeId, updatedAt } (id)}
        <li class="spread">
          <div>
            <a href={workspace.href('tickets', id)}>{title}</a>
            <p class="note">
              {assigneeId ? agents.value?.find((agent) => agent.id === assigneeId)?.name : 'Unassigned'}
              · updated <When at={updatedAt} relative />
            </p>
          </div>
          <Status {status} label={statusLabels[status]} />
        </li>
      {/each}
    </ul>
  {/snippet}
</Paged>
