<script lang="ts">
  import type { MarketDetail, Order } from '../api/types.ts';
  import { cents, quantity } from '../format/numbers.ts';
  import { inTermsOf } from '../orders/terms.ts';

  interface Props {
    depth: MarketDetail['depth'];
    outcome?: Order['outcome'];
    levelsMax?: number;
  }
  let { depth, outcome = 'yes', levelsMax = 10 }: Props = $props();

  // A bid for YES is an offer of NO.
  const [bids, asks] = $derived(outcome === 'yes' ? [depth.bids, depth.asks] : [depth.asks, depth.bids]);
  const sides = $derived([
    { label: `${outcome.toUpperCase()} bid`, tone: 'good', levels: bids.slice(0, levelsMax) },
    { label: `${outcome.toUpperCase()} ask`, tone: 'bad', levels: asks.slice(0, levelsMax) },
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
            <td class="price">{cents(inTermsOf(outcome, price))}</td>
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
