<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const { agentId, runId, ticketId, failure } = $derived(
    approval.terms as { agentId: string; runId: string; ticketId: string | null; failure: string },
  );
</script>

<Notice tone="bad"><p class="written">{failure}</p></Notice>
<p>
  Its work is kept, and its heartbeats no longer start it. Mend the cause and approve to try again, or reject
  to pause it.
</p>
<p class="row">
  <a class="link" href={workspace.href('agents', agentId, 'runs', runId)}>The failed run</a>
  {#if ticketId}<a class="link" href={workspace.href('tickets', ticketId)}>Its ticket</a>{/if}
</p>

<style>
  .row {
    gap: 16px;
  }
</style>
