<script lang="ts">
  import { goto } from '$app/navigation';
  import { untrack } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import { changesIn } from '../api/edits.ts';
  import { Intent } from '../api/intent.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import GoalSelect from '../goals/GoalSelect.svelte';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import AgentSelect from './AgentSelect.svelte';
  import HeartbeatFields from './HeartbeatFields.svelte';
  import RuntimeFields from './RuntimeFields.svelte';
  import { canCost, type Runtime } from './runtimes.ts';

  let { editing, onclose }: { editing?: Agent; onclose: () => void } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  const agent = untrack(() => editing);
  const firstRuntime: Runtime = workspace.me.operator
    ? { kind: 'process', command: '', args: [] }
    : { kind: 'model', provider: '', model: '' };
  const fields = $state({
    name: agent?.name ?? '',
    title: agent?.title ?? '',
    jobDescription: agent?.jobDescription ?? '',
    reportsTo: agent?.reportsTo ?? null,
    goalId: agent?.goalId ?? null,
    runtime: structuredClone(agent?.runtime ?? firstRuntime),
    heartbeats: structuredClone(agent?.heartbeats ?? []),
    timeoutSeconds: agent?.timeoutSeconds ?? 600,
    monthlyTokens: agent?.monthlyTokens ?? null,
  });
  let role = $state('');
  let budget = $state(agent?.monthlyBudget ?? '');

  async function save(): Promise<void> {
    const { api } = workspace;
    const edited = { ...fields, monthlyBudget: budget.trim() || null };
    if (agent) {
      await dataOf(api.PATCH('/agents/{id}', { ...byId(agent.id), body: changesIn(edited, agent) }));
    } else {
      const { id } = await intent.send({ ...edited, role }, (body) => dataOf(api.POST('/agents', { body })));
      await goto(workspace.href('agents', id));
    }
  }
</script>

<FormDialog
  title={agent ? `Edit ${agent.name}` : 'Add an agent'}
  action={agent ? 'Save' : 'Add agent'}
  submit={save}
  {onclose}
>
  <div class="pair">
    <Field label="Name"><input bind:value={fields.name} required maxlength="200" /></Field>
    <Field label="Title"><input bind:value={fields.title} maxlength="200" /></Field>
  </div>
  {#if !agent}
    <Field
      label="Role"
      hint="ceo, research, quant, trader and risk bring their own permissions. Any other may only work on tickets."
    >
      <input bind:value={role} required maxlength="100" />
    </Field>
  {/if}
  <Field label="Job description"><textarea bind:value={fields.jobDescription} rows="4"></textarea></Field>
  <div class="pair">
    <AgentSelect label="Reports to" none="The board" bind:agentId={fields.reportsTo} />
    <GoalSelect bind:goalId={fields.goalId} />
  </div>
  <RuntimeFields bind:runtime={fields.runtime} />
  <div class="pair">
    <Field label="Monthly budget, in dollars">
      <input bind:value={budget} inputmode="decimal" placeholder="No cap" />
    </Field>
    {#if canCost(fields.runtime) || fields.monthlyTokens !== null}
      <Field label="Tokens a month">
        <input type="number" bind:value={fields.monthlyTokens} min="0" placeholder="No cap" />
      </Field>
    {/if}
    <Field label="Longest run, in seconds">
      <input type="number" bind:value={fields.timeoutSeconds} required min="1" />
    </Field>
  </div>
  <HeartbeatFields bind:heartbeats={fields.heartbeats} canCost={canCost(fields.runtime)} />
</FormDialog>
