<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import When from '../ui/When.svelte';

  let { approval }: { approval: Approval } = $props();
  const { from, to, state } = $derived(approval.terms as Record<'from' | 'to' | 'state', string>);
</script>

<p>
  This company was restored from a backup. What was recorded from <When at={from} /> to <When at={to} /> is lost.
</p>
<p>
  If the old instance still runs, both would trade one account, each blind to the other. Stop it, or revoke
  its venue keys. Then compare the positions with the venues, and check the limits and the people, which are
  as they were at the backup.
</p>
<p>Approving sets the desk back to <strong>{state}</strong>. Until then it is halted.</p>
