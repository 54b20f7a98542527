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

  let { editing, parentId, onclose }: { editing?: Ticket; parentId?: string; onclose: () => void } = $props();

  const workspace = useWorkspace();
  const intent = new Intent();
  const ticket = untrack(() => editing);
  const fields = $state({
    title: ticket?.title ?? '',
    body: ticket?.body ?? '',
    assigneeId: ticket?.assigneeId ?? null,
    goalId: ticket?.goalId ?? null,
  });

  async function save(): Promise<void> {
    const { api } = workspace;
    if (ticket) {
      await dataOf(api.PATCH('/tickets/{id}', { ...byId(ticket.id), body: changesIn(fields, ticket) }));
    } else {
      const { id } = await intent.send({ ...fields, parentId }, (body) =>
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
</FormDialog>
