<script lang="ts">
  import type { Ticket } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { statusOptions } from '#lib/tickets/statuses.ts';
  import TicketDialog from '#lib/tickets/TicketDialog.svelte';
  import TicketList from '#lib/tickets/TicketList.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const workspace = useWorkspace();
  let status = $state<Ticket['status'] | ''>('');
  let isOpening = $state(false);
</script>

<PageHeader
  title="Tickets"
  about="Work for the agents. Assigning a ticket or commenting on it wakes its agent."
>
  <select aria-label="Status" bind:value={status}>
    <option value="">Any status</option>
    {#each statusOptions as [value, label] (value)}<option {value}>{label}</option>{/each}
  </select>
  {#if workspace.can('work')}<button class="primary" onclick={() => (isOpening = true)}>
      New ticket
    </button>{/if}
</PageHeader>
<div class="card">
  <TicketList
    filter={{ status: status || undefined }}
    empty={status ? 'No ticket has this status.' : 'No tickets yet.'}
  />
</div>
{#if isOpening}<TicketDialog onclose={() => (isOpening = false)} />{/if}
