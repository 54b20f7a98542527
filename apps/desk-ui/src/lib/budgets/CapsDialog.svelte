<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf, instanceApi } from '../api/client.ts';
  import { changesIn } from '../api/edits.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import type { Budget } from './budgets.ts';

  let { budget, onclose }: { budget: Budget; onclose: () => void } = $props();

  const { api } = useWorkspace();
  const { id, owner, name, dollars, tokens } = untrack(() => budget);
  let dollarCap = $state(dollars.cap ?? '');
  let tokenCap = $state(String(tokens.cap ?? ''));

  function save(): Promise<unknown> {
    const body = changesIn(
      { monthlyBudget: dollarCap.trim() || null, monthlyTokens: tokenCap === '' ? null : Number(tokenCap) },
      { monthlyBudget: dollars.cap, monthlyTokens: tokens.cap },
    );
    if (owner === 'agent') return dataOf(api.PATCH('/agents/{id}', { ...byId(id), body }));
    return dataOf(
      instanceApi.PATCH('/api/v1/companies/{companyId}', { params: { path: { companyId: id } }, body }),
    );
  }
</script>

<FormDialog title="Monthly caps of {name}" action="Save" submit={save} {onclose}>
  <Field label="Dollars" hint="Leave it empty for no cap.">
    <input bind:value={dollarCap} inputmode="decimal" />
  </Field>
  <Field label="Tokens" hint="Optional. It also bounds a model that costs nothing.">
    <input bind:value={tokenCap} inputmode="numeric" pattern={'\\d{1,15}'} />
  </Field>
</FormDialog>
