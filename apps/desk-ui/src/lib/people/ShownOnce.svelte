<script lang="ts">
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';

  interface Props {
    title: string;
    label: string;
    secret: string;
    hint: string;
    onclose: () => void;
  }
  let { title, label, secret, hint, onclose }: Props = $props();
</script>

<Dialog {title} {onclose}>
  <form class="stack" method="dialog">
    <Field {label} {hint}>
      <input readonly value={secret} onfocus={({ currentTarget }) => currentTarget.select()} />
    </Field>
    <p><button class="primary">Done</button></p>
  </form>
</Dialog>

<style>
  input {
    font-family: var(--mono);
  }
  p {
    text-align: right;
  }
</style>
