<script lang="ts">
  import type { Ticket } from '../api/types.ts';

  let { ticket }: { ticket: Ticket } = $props();
</script>

<span hidden>{ticket.id}</span>
