<script lang="ts">
  import type { MarketDetail } from '../api/types.ts';
  import { cents, quantity } from '../format/numbers.ts';

  let { depth, levelsMax = 10 }: { depth: MarketDetail['depth']; levelsMax?: number } = $props();

  const sides = $derived([
    { label: 'YES bid', tone: 'good', levels: depth.bids.slice(0, levelsMax) },
    { label: 'YES ask', tone: 'bad', levels: depth.asks.slice(0, levelsMax) },
  ]);
  const largest = $derived(
    Math.max(...sides.flatMap(({ levels }) => levels.map(([, size]) => Number(size)))),
  );
</script>

<div>
  {#each sides as { label, tone, levels } (label)}
    <table class="figure" data-tone={tone}>
      <thead><tr class="note"><th scope="col">{label}</th><th scope="col">Size</th></tr></thead>
      <tbody>
        {#each levels as [price = '', size = ''] (price)}
          <tr style:--share="{(Number(size) / largest) * 100}%">
            <td class="price">{cents(price)}</td>
            <td>{quantity(size)}</td>
          </tr>
        {:else}
          <tr><td class="muted" colspan="2">None</td></tr>
        {/each}
      </tbody>
    </table>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: start;
    gap: 10px;
  }
  table {
    border-collapse: collapse;
  }
  tbody tr {
    border-top: 1px solid var(--surface);
    background: linear-gradient(to left, var(--wash) var(--share, 0%), transparent 0);
  }
  th,
  td {
    padding: 2px 6px;
    font-weight: 400;
    text-align: right;
    &:first-child {
      padding-left: 0;
      text-align: left;
    }
  }
  .price {
    color: var(--tone);
  }
</style>
