<script lang="ts">
  import type { Difference } from '../api/types.ts';
  import { exactDollars, quantity } from '../format/numbers.ts';
  import MarketName from '../markets/MarketName.svelte';
  import Table from '../ui/Table.svelte';

  let { name, differences }: { name: string; differences: readonly Difference[] } = $props();
</script>

<div class="card">
  <Table
    items={differences}
    keyOf={(each) => (each.kind === 'cash' ? 'cash' : `${each.outcome} ${each.marketId}`)}
    columns={['Figure', '#The ledger', `#${name}`]}
  >
    {#snippet cells(difference)}
      {const format = $derived(difference.kind === 'cash' ? exactDollars : quantity)}
      <td>
        {#if difference.kind === 'cash'}
          Cash
        {:else}
          {difference.outcome.toUpperCase()} in <MarketName market={difference.marketId} />
        {/if}
      </td>
      <td>{format(difference.ours)}</td>
      <td>{format(difference.theirs)}</td>
    {/snippet}
  </Table>
</div>
