<script lang="ts">
  import { goto } from '$app/navigation';
  import { dataOf, instanceApi } from '../api/client.ts';
  import { Intent } from '../api/intent.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';

  const kinds = {
    anthropic: { label: 'Anthropic', model: 'claude-sonnet-4-5' },
    openai: { label: 'OpenAI', model: 'gpt-5' },
    'openai-compatible': { label: 'Another server, such as Ollama', model: '' },
  };

  const intent = new Intent();
  const fields = $state({ name: '', mission: '', monthlyBudget: '50' });
  const price = $state({ input: '', output: '' });
  let kind = $state<keyof typeof kinds>('anthropic');
  let model = $derived(kinds[kind].model);
  let key = $state('');
  let url = $state('');
  let ownNetwork = $state(false);
  const isOther = $derived(kind === 'openai-compatible');

  async function start(): Promise<void> {
    const provider = { kind, key: key.trim() || undefined, url: url.trim() || undefined, ownNetwork };
    const mission = {
      ...fields,
      provider,
      model: model.trim(),
      price: price.input || price.output ? price : undefined,
    };
    const { companyId } = await intent.send(mission, (body) =>
      dataOf(instanceApi.POST('/api/v1/missions', { body })),
    );
    await goto(`/c/${companyId}`);
  }
</script>

<Form action="Start the company" submit={start}>
  <Field label="Name"><input bind:value={fields.name} required maxlength="200" /></Field>
  <Field label="Mission">
    <textarea bind:value={fields.mission} required rows="3" maxlength="4000"></textarea>
  </Field>
  <div class="pair">
    <Field label="Provider">
      <select bind:value={kind}>
        {#each Object.entries(kinds) as [value, { label }] (value)}<option {value}>{label}</option>{/each}
      </select>
    </Field>
    <Field label="Model"><input bind:value={model} required maxlength="200" spellcheck="false" /></Field>
  </div>
  <Field label="API key" hint="It is stored encrypted, and no agent ever sees it.">
    <input bind:value={key} type="password" autocomplete="off" required={!isOther} />
  </Field>
  <details open={isOther}>
    <summary>Address and price</summary>
    <div class="stack">
      <Field
        label="Address"
        hint={isOther ? 'Such as http://localhost:11434/v1' : "Empty for the provider's own."}
      >
        <input bind:value={url} type="url" required={isOther} />
      </Field>
      <label class="row"><input type="checkbox" bind:checked={ownNetwork} /> It is on my own network</label>
      <div class="pair">
        <Field label="Input price"><input bind:value={price.input} inputmode="decimal" /></Field>
        <Field label="Output price"><input bind:value={price.output} inputmode="decimal" /></Field>
      </div>
      <p class="note">
        Dollars for a million tokens, if Vigil does not know the model. Enter 0 for a free one.
      </p>
    </div>
  </details>
  <Field label="Monthly budget, in dollars" hint="For all agents together. The CEO may spend half of it.">
    <input bind:value={fields.monthlyBudget} required inputmode="decimal" />
  </Field>
</Form>

<style>
  details > .stack {
    margin-top: 10px;
  }
</style>
