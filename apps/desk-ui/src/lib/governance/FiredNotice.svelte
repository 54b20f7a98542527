<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { date } from '../format/time.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const query = new LiveQuery(
    ['agent'],
    () => dataOf(workspace.api.GET('/firings', { params: { query: { agentId: agent.id, limit: 1 } } })),
    { key: () => agent.id },
  );
  const firing = $derived(query.value?.items[0]);
  const successor = $derived(agents.value?.find(({ id }) => id === firing?.successorId));
  let isAsking = $state(false);

  const reinstate = (): Promise<unknown> =>
    dataOf(workspace.api.POST('/agents/{id}/reinstate', byId(agent.id)));
</script>

<Loaded {query}>
  {#if firing}
    <Notice>
      <div class="stack tight">
        <p class="written">
          {agent.standing === 'staff' ? 'Fired' : 'Dismissed'} by {firing.firedBy.name} on {date(
            firing.createdAt,
          )}: {firing.reason}
        </p>
        {#if successor}
          <p>
            <a class="link" href={workspace.href('agents', successor.id)}>{successor.name}</a> took its post.
          </p>
        {/if}
        {#if workspace.can('manage') && agent.standing === 'staff'}
          <p><button onclick={() => (isAsking = true)}>Undo the firing</button></p>
        {/if}
      </div>
    </Notice>
  {/if}
</Loaded>
{#if isAsking}
  <FormDialog
    title="Bring {agent.name} back?"
    action="Reinstate"
    submit={reinstate}
    onclose={() => (isAsking = false)}
  >
    {#if successor && successor.status !== 'fired'}
      <p>
        It takes back its post, with the open tickets and notes of {successor.name}, who is fired in its turn.
      </p>
    {:else}
      <p>It takes back its reports and its open tickets, except those that have been moved since.</p>
    {/if}
  </FormDialog>
{/if}
