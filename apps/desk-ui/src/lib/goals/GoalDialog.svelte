<script lang="ts">
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import { changesIn } from '../api/edits.ts';
  import { Intent } from '../api/intent.ts';
  import type { Goal } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { fromHundredths, toHundredths } from '../format/numbers.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import GoalSelect from './GoalSelect.svelte';

  const deskMeasures = [
    { name: 'profit', label: 'Profit, in dollars', isShare: false },
    { name: 'return', label: 'Return, in %', isShare: true },
    { name: 'drawdown', label: 'Drawdown, in %', isShare: true },
    { name: 'markets-priced', label: 'Markets priced', isShare: false },
  ];
  const isShare = (name: string): boolean => deskMeasures.some((each) => each.name === name && each.isShare);

  let { editing, onclose }: { editing?: Goal; onclose: () => void } = $props();

  const { api, desk } = useWorkspace();
  const intent = new Intent();
  const goal = untrack(() => editing);
  const fields = $state({ title: goal?.title ?? '', description: goal?.description ?? '' });
  const stored = goal?.target ?? { measure: '', bound: 'at-least', value: '' };
  const typed = $state({
    ...stored,
    value: isShare(stored.measure) ? toHundredths(stored.value) : stored.value,
  });
  let parentId = $state<string | null>(null);
  let status = $state(goal?.status ?? 'active');

  function save(): Promise<unknown> {
    const value = isShare(typed.measure) ? fromHundredths(typed.value) : typed.value;
    const target = typed.measure ? { ...typed, value } : null;
    if (!goal)
      return intent.send({ ...fields, target, parentId }, (body) => dataOf(api.POST('/goals', { body })));
    const body = changesIn({ ...fields, target, status }, goal);
    return dataOf(api.PATCH('/goals/{id}', { ...byId(goal.id), body }));
  }
</script>

<FormDialog
  title={goal ? 'Edit the goal' : 'New goal'}
  action={goal ? 'Save' : 'Set goal'}
  submit={save}
  {onclose}
>
  <Field label="Title"><input bind:value={fields.title} required maxlength="200" /></Field>
  <Field label="Description"><textarea bind:value={fields.description} rows="3"></textarea></Field>
  {#if goal}
    <Field label="Status">
      <select bind:value={status}>
        <option value="active">Active</option>
        <option value="achieved">Achieved</option>
        <option value="dropped">Dropped</option>
      </select>
    </Field>
  {:else}
    <GoalSelect bind:goalId={parentId} />
  {/if}
  {#if desk}
    <div class="pair">
      <Field label="Measure">
        <select bind:value={typed.measure}>
          <option value="">No target</option>
          {#each deskMeasures as { name, label } (name)}<option value={name}>{label}</option>{/each}
        </select>
      </Field>
      {#if typed.measure}
        <Field label="Bound">
          <select bind:value={typed.bound}>
            <option value="at-least">At least</option>
            <option value="at-most">At most</option>
          </select>
        </Field>
        <Field label="Target">
          <input bind:value={typed.value} required inputmode="decimal" pattern={'-?\\d+(\\.\\d{1,4})?'} />
        </Field>
      {/if}
    </div>
  {/if}
</FormDialog>
