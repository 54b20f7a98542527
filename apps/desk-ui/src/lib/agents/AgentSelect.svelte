<script lang="ts">
  import Field from '../ui/Field.svelte';
  import { liveAgents } from './agents.ts';

  interface Props {
    label: string;
    /** The words for choosing no agent. */
    none: string;
    agentId: string | null;
  }
  let { label, none, agentId = $bindable() }: Props = $props();

  const agents = liveAgents();
  const choices = $derived(
    agents.value?.filter(
      ({ id, status, standing }) => id === agentId || (status !== 'fired' && standing === 'staff'),
    ) ?? [],
  );
</script>

<Field {label}>
  <select bind:value={agentId}>
    <option value={null}>{none}</option>
    {#each choices as { id, name } (id)}<option value={id}>{name}</option>{/each}
  </select>
</Field>
