<script lang="ts">
  import type { Market } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Badge from '../ui/Badge.svelte';
  import Status from '../ui/Status.svelte';
  import { describePayout } from './result.ts';
  import ResultSource from './ResultSource.svelte';

  let { market }: { market: Market } = $props();

  const workspace = useWorkspace();
</script>

<Status
  status={market.status}
  label={market.payout === null ? undefined : `Settled ${describePayout(market.payout)}`}
/>
{#if workspace.desk?.paused.markets.includes(market.id)}<Badge tone="warn">Paused on this desk</Badge>{/if}
<ResultSource source={market.resultSource} />
