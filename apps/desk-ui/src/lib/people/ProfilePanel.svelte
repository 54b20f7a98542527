<script lang="ts">
  import { dataOf, instanceApi } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';

  const { me } = useWorkspace();
  const body = $state({ name: me.name, email: me.email });
  let isSaved = $state(false);

  async function save(): Promise<void> {
    await dataOf(instanceApi.PATCH('/api/v1/me', { body }));
    isSaved = true;
  }
</script>

<Panel title="You">
  <div oninput={() => (isSaved = false)}>
    <Form action="Save" submit={save}>
      <Field label="Your name" hint="It is recorded beside each decision that you make.">
        <input bind:value={body.name} required maxlength="200" />
      </Field>
      <Field label="Your email"><input type="email" bind:value={body.email} required /></Field>
      {#if isSaved}<Notice tone="good">Saved.</Notice>{/if}
    </Form>
  </div>
</Panel>
