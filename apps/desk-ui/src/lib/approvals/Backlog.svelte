<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { timeLeft } from '../format/time.ts';
  import { nowMs } from '../live/now.ts';
  import Panel from '../ui/Panel.svelte';

  let { approvals }: { approvals: readonly Approval[] } = $props();

  const workspace = useWorkspace();
</script>

<Panel title="Also waiting" flush>
  {#snippet aside()}<span class="note">{approvals.length} more, first to expire first</span>{/snippet}
  <ol class="divided">
    {#each approvals as { id, summary, expiresAt } (id)}
      <li class="spread">
        <a href={workspace.href('inbox', id)}>{summary}</a>
        <span class="note figure">{timeLeft(expiresAt, nowMs())} left</span>
      </li>
    {/each}
  </ol>
</Panel>
