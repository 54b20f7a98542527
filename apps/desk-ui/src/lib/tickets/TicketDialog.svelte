<script lang="ts">
  import { goto } from '$app/navigation';
  import { untrack } from 'svelte';
  import AgentSelect from '../agents/AgentSelect.svelte';
  import { byId, dataOf } from '../api/client.ts';
  import { changesIn } from '../api/edits.ts';
  import { Intent } from '../api/intent.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import GoalSelect from '../goals/GoalSelect.svelte';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { lineOf, verifierFrom } from './verifier.ts';

  let { editing, parentId, onclose }: { editing?: Ticket; parentId?: string; onclose: () => void } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  const ticket = untrack(() => editing);
  const fields = $state({
    title: ticket?.title ?? '',
    body: ticket?.body ?? '',
    assigneeId: ticket?.assigneeId ?? null,
    goalId: ticket?.goalId ?? null,
    needsReview: ticket?.needsReview ?? false,
  });
  let line = $state(lineOf(ticket?.verifier));
  let timeoutSeconds = $state(ticket?.verifier?.timeoutSeconds ?? 300);

  async function save(): Promise<void> {
    const { api } = workspace;
    const edited = { ...fields, verifier: verifierFrom(line, timeoutSeconds, ticket?.verifier ?? null) };
    if (ticket) {
      await dataOf(api.PATCH('/tickets/{id}', { ...byId(ticket.id), body: changesIn(edited, ticket) }));
    } else {
      const { id } = await intent.send({ ...edited, parentId }, (body) =>
        dataOf(api.POST('/tickets', { body })),
      );
      if (!parentId) await goto(workspace.href('tickets', id));
    }
  }
</script>

<FormDialog
  title={ticket ? 'Edit the ticket' : parentId ? 'New sub-ticket' : 'New ticket'}
  action={ticket ? 'Save' : 'Open ticket'}
  submit={save}
  {onclose}
>
  <Field label="Title"><input bind:value={fields.title} required maxlength="500" /></Field>
  <Field label="Details"><textarea bind:value={fields.body} rows="6"></textarea></Field>
  <div class="pair">
    <AgentSelect label="Assignee" none="Unassigned" bind:agentId={fields.assigneeId} />
    {#if !parentId && !ticket?.parentId}<GoalSelect bind:goalId={fields.goalId} />{/if}
  </div>
  {#if ticket?.createdBy.kind !== 'system'}
    <label class="row">
      <input type="checkbox" bind:checked={fields.needsReview} /> A person must accept the work
    </label>
    {#if workspace.me.operator && workspace.can('manage')}
      <Field
        label="Verifier"
        hint="A shell command, run in the ticket's workspace, that must succeed before it closes."
      >
        <input bind:value={line} placeholder="npm test" spellcheck="false" autocapitalize="off" />
      </Field>
      {#if line.trim()}
        <Field label="Its time limit, in seconds">
          <input type="number" bind:value={timeoutSeconds} min="1" max="3600" required />
        </Field>
      {/if}
    {/if}
  {/if}
</FormDialog>
