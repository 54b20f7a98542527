<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import type { Agent } from '../api/types.ts';

  let { agent }: { agent: Agent } = $props();

  const agents = liveAgents();
  const manager = $derived(agents.value?.find(({ id }) => id === agent.reportsTo));
  const reports = $derived(
    agents.value?.filter(({ reportsTo, status }) => reportsTo === agent.id && status !== 'fired') ?? [],
  );
</script>

<p>
  {#if agent.standing !== 'staff'}
    It stops at once and its open tickets are cancelled. A candidate cannot be brought back.
  {:else if agents.value}
    It stops at once, and its open tickets go to {manager?.name ?? 'nobody'}.
    {#if reports.length > 0}
      {reports.map(({ name }) => name).join(', ')} will report to {manager?.name ?? 'the board'}.
    {/if}
    Its history stays, and this can be undone.
  {/if}
</p>
