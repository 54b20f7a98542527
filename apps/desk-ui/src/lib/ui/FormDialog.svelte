<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Dialog from './Dialog.svelte';
  import Form from './Form.svelte';

  type Props = Omit<ComponentProps<typeof Form>, 'oncancel'> & { title: string; onclose: () => void };
  let { title, onclose, submit, ...form }: Props = $props();

  async function submitAndClose(): Promise<void> {
    await submit();
    onclose();
  }
</script>

<Dialog {title} {onclose}>
  <Form {...form} submit={submitAndClose} oncancel={onclose} />
</Dialog>
