<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import type { ModelPrice } from './budgets.ts';

  let {
    provider,
    editing,
    onclose,
  }: { provider: string; editing: ModelPrice | undefined; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const stored = untrack(() => editing);
  let model = $state(stored?.model ?? '');
  const rates = $state({ input: '', output: '', cacheRead: '', cacheWrite: '', ...stored?.rates });

  function save(): Promise<unknown> {
    const body = {
      provider,
      model: model.trim(),
      input: rates.input.trim(),
      output: rates.output.trim(),
      cacheRead: rates.cacheRead.trim() || undefined,
      cacheWrite: rates.cacheWrite.trim() || undefined,
    };
    return dataOf(api.PUT('/prices', { body }));
  }
</script>

<FormDialog title="A price at {provider}" action="Save" submit={save} {onclose}>
  <Field label="Model" hint="As the provider names it.">
    <input bind:value={model} required readonly={stored !== undefined} maxlength="200" autocapitalize="off" />
  </Field>
  <p class="note">
    In dollars for a million tokens, for calls of any length. Enter 0 for a model that costs nothing.
  </p>
  <div class="pair">
    <Field label="Input"><input bind:value={rates.input} required inputmode="decimal" /></Field>
    <Field label="Output"><input bind:value={rates.output} required inputmode="decimal" /></Field>
  </div>
  <div class="pair">
    <Field label="Cache read">
      <input bind:value={rates.cacheRead} placeholder="Optional" inputmode="decimal" />
    </Field>
    <Field label="Cache write">
      <input bind:value={rates.cacheWrite} placeholder="Optional" inputmode="decimal" />
    </Field>
  </div>
</FormDialog>
