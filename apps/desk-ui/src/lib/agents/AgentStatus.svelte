<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import Badge from '../ui/Badge.svelte';
  import Status from '../ui/Status.svelte';

  let { agent }: { agent: Agent } = $props();

  const pauses = {
    person: undefined,
    budget: 'Budget spent',
    unproductive: 'Paused: no results',
    restore: 'Paused by a restore',
  };
  const standings = { trial: 'On trial', shadow: 'In shadow' };
</script>

{#if agent.standing !== 'staff' && agent.status !== 'fired'}
  <Badge tone="accent">{standings[agent.standing]}</Badge>
{/if}
{#if agent.standing === 'staff' || agent.status !== 'active'}
  <Status status={agent.status} label={agent.pausedFor ? pauses[agent.pausedFor] : undefined} />
{/if}
