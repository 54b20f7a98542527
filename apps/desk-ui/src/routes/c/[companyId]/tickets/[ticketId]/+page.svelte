<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import ApprovalCard from '#lib/approvals/ApprovalCard.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Comments from '#lib/tickets/Comments.svelte';
  import TicketDialog from '#lib/tickets/TicketDialog.svelte';
  import TicketList from '#lib/tickets/TicketList.svelte';
  import TicketProperties from '#lib/tickets/TicketProperties.svelte';
  import Verifications from '#lib/tickets/Verifications.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import When from '#lib/ui/When.svelte';
  import WorkspacePanel from '#lib/workspaces/WorkspacePanel.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(['ticket', 'goal', 'company'], () =>
    dataOf(workspace.api.GET('/tickets/{id}', byId(params.ticketId))),
  );
  const review = $derived(
    workspace.waiting.value?.find(
      ({ kind, subjectId }) => kind === 'ticket-review' && subjectId === params.ticketId,
    ),
  );
  let dialog = $state<'edit' | 'split'>();
</script>

<Loaded {query}>
  {#snippet children(ticket)}
    <PageHeader title={ticket.title} parent={{ label: 'Tickets', href: workspace.href('tickets') }}>
      {#snippet about()}<span>
          Opened by {ticket.createdBy.name}
          <When at={ticket.createdAt} relative />
        </span>{/snippet}
      {#if workspace.can('work')}
        <button onclick={() => (dialog = 'edit')}>Edit</button>
        <button onclick={() => (dialog = 'split')}>New sub-ticket</button>
      {/if}
    </PageHeader>
    <div class="with-rail">
      <div class="stack">
        {#if review}<ApprovalCard approval={review} />{/if}
        {#if ticket.body}<Panel title="Details"><p class="written">{ticket.body}</p></Panel>{/if}
        {#if ticket.verifier}<Verifications {ticket} />{/if}
        <Comments ticketId={ticket.id} />
        <WorkspacePanel {ticket} />
      </div>
      <div class="stack">
        <TicketProperties {ticket} />
        <Panel title="Why it matters" flush>
          <ol class="divided">
            {#each ticket.lineage as { kind, id, title } (id)}
              <li>
                <p class="note">{kind === 'ticket' ? 'Part of' : labelOf(kind)}</p>
                <a href={kind === 'ticket' ? workspace.href('tickets', id) : workspace.href('goals')}>
                  {title || 'Not written yet'}
                </a>
              </li>
            {/each}
          </ol>
        </Panel>
        <Panel title="Sub-tickets" flush><TicketList filter={{ parentId: ticket.id }} empty="None." /></Panel>
      </div>
    </div>
    {#if dialog}
      <TicketDialog
        {...dialog === 'edit' ? { editing: ticket } : { parentId: ticket.id }}
        onclose={() => (dialog = undefined)}
      />
    {/if}
  {/snippet}
</Loaded>
