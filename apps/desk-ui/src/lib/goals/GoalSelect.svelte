<script lang="ts">
  import Field from '../ui/Field.svelte';
  import { liveGoals } from './goals.ts';

  let { goalId = $bindable() }: { goalId: string | null } = $props();

  const goals = liveGoals();
</script>

<Field label="Serves">
  <select bind:value={goalId}>
    <option value={null}>The mission</option>
    {#each goals.value ?? [] as { id, title } (id)}<option value={id}>{title}</option>{/each}
  </select>
</Field>
