<script lang="ts">
  import type { Market } from '../api/types.ts';
  import Status from '../ui/Status.svelte';
  import { describePayout } from './result.ts';
  import ResultSource from './ResultSource.svelte';

  let { market }: { market: Market } = $props();
</script>

<Status
  status={market.status}
  label={market.payout === null ? undefined : `Settled ${describePayout(market.payout)}`}
/>
<ResultSource source={market.resultSource} />
