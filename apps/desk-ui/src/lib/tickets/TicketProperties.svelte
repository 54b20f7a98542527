<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import { byId, dataOf } from '../api/client.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Panel from '../ui/Panel.svelte';
  import SavingSelect from '../ui/SavingSelect.svelte';
  import { isSettable, statusOptions } from './statuses.ts';

  let { ticket }: { ticket: Ticket } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const assignees = $derived(
    (agents.value ?? []).filter(({ id, status }) => status !== 'fired' || id === ticket.assigneeId),
  );
  const disabled = $derived(!workspace.can('work'));

  function save({ status, ...changes }: Partial<Pick<Ticket, 'status' | 'assigneeId'>>): Promise<unknown> {
    const body = { ...changes, status: status && isSettable(status) ? status : undefined };
    return dataOf(workspace.api.PATCH('/tickets/{id}', { ...byId(ticket.id), body }));
  }
</script>

<Panel title="Properties">
  <dl class="facts">
    <dt>Status</dt>
    <dd>
      <SavingSelect
        label="Status"
        value={ticket.status}
        options={statusOptions.filter(([status]) => isSettable(status) || status === ticket.status)}
        {disabled}
        save={(status) => save({ status })}
      />
    </dd>
    <dt>Assignee</dt>
    <dd>
      <SavingSelect
        label="Assignee"
        value={ticket.assigneeId ?? ''}
        options={[['', 'Unassigned'], ...assignees.map(({ id, name }) => [id, name] as const)]}
        {disabled}
        save={(id) => save({ assigneeId: id || null })}
      />
    </dd>
    {#if ticket.needsReview}<dt>Closes</dt>
      <dd>After a person's review</dd>{/if}
    {#if ticket.assigneeId && ticket.checkoutRunId}
      <dt>Being worked on</dt>
      <dd>
        <a class="link" href={workspace.href('agents', ticket.assigneeId, 'runs', ticket.checkoutRunId)}>
          Follow the run
        </a>
      </dd>
    {/if}
  </dl>
</Panel>

<style>
  dl {
    align-items: center;
  }
  dd {
    display: grid;
  }
</style>
