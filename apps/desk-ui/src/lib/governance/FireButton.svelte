<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import FiringEffects from './FiringEffects.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  let isAsking = $state(false);
  let reason = $state('');

  async function fire(): Promise<void> {
    await dataOf(workspace.api.POST('/agents/{id}/fire', { ...byId(agent.id), body: { reason } }));
    reason = '';
  }
</script>

{#if workspace.can('manage') && agent.status !== 'fired'}<button onclick={() => (isAsking = true)}>
    Fire
  </button>{/if}
{#if isAsking}
  <FormDialog
    title="Fire {agent.name}?"
    action="Fire"
    look="destroy"
    submit={fire}
    onclose={() => (isAsking = false)}
  >
    <FiringEffects {agent} />
    <Field label="Reason"><input bind:value={reason} required maxlength="2000" /></Field>
  </FormDialog>
{/if}
