<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import NewDeskArrival from './NewDeskArrival.svelte';

  let { look }: { look?: string } = $props();

  const workspace = useWorkspace();
  let arrival: NewDeskArrival;

  async function start(): Promise<void> {
    await arrival.arriveAt(await dataOf(workspace.api.POST('/desk/paper')));
  }
</script>

{#if workspace.me.operator && workspace.can('manage')}
  <ActionButton {look} act={start}>Start a paper desk on live prices</ActionButton>
{/if}
<NewDeskArrival bind:this={arrival} />
