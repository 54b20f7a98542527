<script lang="ts">
  import { dataOf, instanceApi } from '../api/client.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { changesIn } from '../api/edits.ts';
  import { useWorkspace } from './workspace.ts';

  let { onclose }: { onclose: () => void } = $props();

  const { id: companyId, company } = useWorkspace();
  const { name, mission, strategy } = company;
  const fields = $state({ name, mission, strategy });
  let budget = $state(company.monthlyBudget ?? '');

  function save(): Promise<unknown> {
    const body = changesIn({ ...fields, monthlyBudget: budget.trim() || null }, company);
    return dataOf(
      instanceApi.PATCH('/api/v1/companies/{companyId}', { params: { path: { companyId } }, body }),
    );
  }
</script>

<FormDialog title="Edit the company" action="Save" submit={save} {onclose}>
  <Field label="Name"><input bind:value={fields.name} required maxlength="200" /></Field>
  <Field label="Mission"><textarea bind:value={fields.mission} rows="3"></textarea></Field>
  <Field label="Strategy document"><textarea bind:value={fields.strategy} rows="10"></textarea></Field>
  <Field label="Monthly budget, in dollars" hint="For all agents together. Leave it empty for no cap.">
    <input bind:value={budget} inputmode="decimal" />
  </Field>
</FormDialog>
