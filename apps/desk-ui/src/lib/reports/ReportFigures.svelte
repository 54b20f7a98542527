<script lang="ts">
  import type { Report } from '../api/types.ts';
  import { dollars } from '../format/numbers.ts';
  import Profit from '../ui/Profit.svelte';

  let { figures }: { figures: Report['figures'] } = $props();
</script>

<dl class="facts">
  <dt>Equity</dt>
  <dd class="figure">{dollars(figures.equity)}</dd>
  <dt>Profit after fees</dt>
  <dd><Profit amount={figures.profit} /></dd>
  <dt>Since the report before</dt>
  <dd><Profit amount={figures.change} /></dd>
  <dt>Exposure</dt>
  <dd class="figure">{dollars(figures.exposure)}</dd>
  <dt>Drawdown</dt>
  <dd class="figure">{dollars(figures.drawdown)}</dd>
  <dt>Agent spend this month</dt>
  <dd class="figure">{dollars(figures.spent)}</dd>
</dl>
