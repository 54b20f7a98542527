<script lang="ts">
  import { goto } from '$app/navigation';
  import type { NewDesk } from '../api/types.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';

  let warned = $state.raw<NewDesk>();

  const open = ({ companyId }: NewDesk): Promise<void> => goto(`/c/${companyId}`);

  /** Goes to a company that has just been made, stopping only to show its warnings. */
  export async function arriveAt(desk: NewDesk): Promise<void> {
    if (desk.warnings.length > 0) warned = desk;
    else await open(desk);
  }
</script>

{#if warned}
  {const desk = $derived(warned)}
  <Dialog title="The new desk is open" onclose={() => open(desk)}>
    <Form action="Go to it" submit={() => open(desk)}>
      {#each desk.warnings as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
    </Form>
  </Dialog>
{/if}
