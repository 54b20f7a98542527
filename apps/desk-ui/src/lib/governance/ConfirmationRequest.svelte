<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { termsOf } from './terms.ts';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const { ticketId } = $derived(termsOf('confirmation', approval));
</script>

<p class="muted">
  Approving only tells {approval.requestedBy.name} yes. It changes no budget, limit or permission.
  {#if ticketId}<a class="link" href={workspace.href('tickets', ticketId)}>Open the ticket</a>{/if}
</p>
