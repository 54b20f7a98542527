<script lang="ts">
  import { dollars, type Amount } from '../format/numbers.ts';

  let { hypotheticalProfit }: { hypotheticalProfit: Amount } = $props();

  const amount = $derived(Number(hypotheticalProfit));
</script>

<!-- Never coloured as a profit is, since none of it is in the ledger. -->
<span class="figure">
  {amount === 0 ? 'No difference' : `${amount < 0 ? 'Saved' : 'Cost'} ${dollars(Math.abs(amount))}`}
</span>
