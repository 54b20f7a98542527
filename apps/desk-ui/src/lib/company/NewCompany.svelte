<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf, instanceApi } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import MissionForm from '../governance/MissionForm.svelte';
  import TemplatePicker from '../templates/TemplatePicker.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';

  const intent = new Intent();
  const fields = $state({ name: '', mission: '' });

  async function create(): Promise<void> {
    const company = await intent.send(fields, (body) =>
      dataOf(instanceApi.POST('/api/v1/companies', { body })),
    );
    await goto(`/c/${company.id}`);
  }
</script>

<section class="stack" aria-label="Start from a template">
  <h2>Start from a template</h2>
  <TemplatePicker />
</section>
<section class="stack tight" aria-label="Start from a mission">
  <h2>Or start from a mission</h2>
  <p class="muted">A CEO reads it, and asks you to approve goals and hires. It has no trading desk.</p>
  <MissionForm />
</section>
<details>
  <summary>Or start an empty company</summary>
  <Form action="Create company" submit={create}>
    <p class="muted">It needs no model key. You add its goals and agents yourself.</p>
    <Field label="Name"><input bind:value={fields.name} required maxlength="200" /></Field>
    <Field label="Mission"><textarea bind:value={fields.mission} rows="3"></textarea></Field>
  </Form>
</details>
