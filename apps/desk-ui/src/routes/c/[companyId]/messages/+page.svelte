<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { liveAgents } from '#lib/agents/agents.ts';
  import Conversation from '#lib/messages/Conversation.svelte';
  import MessageLog from '#lib/messages/MessageLog.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const agents = liveAgents();
  const wantedId = $derived(page.url.searchParams.get('with'));
  const choices = $derived(
    (agents.value ?? []).filter(
      ({ id, status, standing }) => id === wantedId || (status !== 'fired' && standing === 'staff'),
    ),
  );
  const agent = $derived(
    choices.find(({ id }) => id === wantedId) ?? choices.find(({ role }) => role === 'ceo') ?? choices[0],
  );
</script>

<PageHeader title="Messages" about="The board's conversation with the CEO, or with any other agent.">
  {#if agent}
    <select
      aria-label="Conversation with"
      value={agent.id}
      onchange={({ currentTarget }) => goto(`?with=${currentTarget.value}`)}
    >
      {#each choices as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
  {/if}
</PageHeader>
<Loaded query={agents}>
  <div class="with-rail">
    {#if agent}
      {#key agent.id}<Conversation {agent} />{/key}
    {:else}
      <div class="card"><Empty>This company has no agents to talk to yet.</Empty></div>
    {/if}
    <Panel title="All messages" flush>
      <MessageLog
        filter={{}}
        size={8}
        empty="Whatever agents write, to the board or to each other, is logged here."
      />
    </Panel>
  </div>
</Loaded>
