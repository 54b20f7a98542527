<script lang="ts">
  import type { Portfolio } from '../api/types.ts';
  import { dollars } from '../format/numbers.ts';
  import MarketName from '../markets/MarketName.svelte';
  import Panel from '../ui/Panel.svelte';

  let { winnings }: { winnings: Portfolio['awaitingRedemption'] } = $props();
</script>

<Panel title="Winnings awaiting redemption" flush>
  <ul class="divided">
    {#each winnings as { market, amount } (market)}
      <li class="spread">
        <span><MarketName {market} /></span><span class="figure">{dollars(amount)}</span>
      </li>
    {/each}
    <li class="note">
      They count in equity, but cannot be spent until they are cash. Kalshi pays by itself. On Polymarket,
      redeem them on its site.
    </li>
  </ul>
</Panel>
