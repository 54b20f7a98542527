<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import { byId, dataOf } from '../api/client.ts';
  import type { Ticket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Panel from '../ui/Panel.svelte';
  import SavingSelect from '../ui/SavingSelect.svelte';
  import { statusOptions } from './statuses.ts';

  let { ticket }: { ticket: Ticket } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const disabled = $derived(!workspace.can('work'));

  function save(body: Partial<Pick<Ticket, 'status' | 'assigneeId'>>): Promise<unknown> {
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
        options={statusOptions}
        {disabled}
        save={(status) => save({ status })}
      />
    </dd>
    <dt>Assignee</dt>
    <dd>
      <SavingSelect
        label="Assignee"
        value={ticket.assigneeId ?? ''}
        options={[['', 'Unassigned'], ...(agents.value ?? []).map(({ id, name }) => [id, name] as const)]}
        {disabled}
        save={(id) => save({ assigneeId: id || null })}
      />
    </dd>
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
