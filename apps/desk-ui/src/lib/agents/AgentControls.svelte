<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import AgentDialog from './AgentDialog.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  let isEditing = $state(false);

  function steer(action: 'wake' | 'pause' | 'resume'): Promise<unknown> {
    return dataOf(workspace.api.POST(`/agents/{id}/${action}`, byId(agent.id)));
  }
</script>

{#if workspace.can('manage')}<button onclick={() => (isEditing = true)}>Edit</button>{/if}
{#if workspace.can('work') && agent.status === 'active'}
  <ActionButton act={() => steer('pause')}>Pause</ActionButton>
  <ActionButton look="primary" act={() => steer('wake')}>Wake now</ActionButton>
{:else if workspace.can('work') && agent.status === 'paused'}
  <ActionButton look="primary" act={() => steer('resume')}>Resume agent</ActionButton>
{/if}
{#if isEditing}<AgentDialog editing={agent} onclose={() => (isEditing = false)} />{/if}
