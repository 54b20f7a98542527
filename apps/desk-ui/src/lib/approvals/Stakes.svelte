<script lang="ts">
  import type { MarketDetail } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, percent } from '../format/numbers.ts';
  import { roughSpan } from '../format/time.ts';
  import { inTermsOf, priceMetBy } from '../orders/terms.ts';
  import Notice from '../ui/Notice.svelte';
  import Stat from '../ui/Stat.svelte';
  import type { Grounds } from './grounds.ts';
  import { edgeOf, isPastLimit, upsideOf, type RequestedOrder } from './payoff.ts';

  interface Props {
    order: RequestedOrder;
    grounds: Grounds;
    market: MarketDetail | undefined;
    isWaiting: boolean;
  }
  let { order, grounds, market, isWaiting }: Props = $props();

  const { connection } = useWorkspace();
  const { proposal, verdict, forecast } = $derived(grounds);
  const outcome = $derived(proposal.outcome.toUpperCase());
  const upside = $derived(upsideOf(order, order.worstLoss));
  const priceThen = $derived(priceMetBy(proposal, verdict.depth));
  const priceNow = $derived(market && priceMetBy(proposal, market.depth));
  const edge = $derived(
    forecast && market && edgeOf(order, inTermsOf(order.outcome, forecast.probability), market, verdict.at),
  );
  const hasMoved = $derived(
    isWaiting && priceNow !== undefined && priceThen !== undefined && Math.abs(priceNow - priceThen) > 0.0099,
  );
  const shown = (price: number | undefined): string => (price === undefined ? '–' : cents(price));
</script>

<div class={['pair', { six: edge }]}>
  <Stat label="Most it can lose" context="fees included">{dollars(order.worstLoss)}</Stat>
  <Stat label={upside.label} context={upside.context}>{dollars(upside.amount)}</Stat>
  <Stat label="Forecast for {outcome}" context={forecast ? `by ${forecast.strategy}` : 'none was given'}>
    {forecast ? percent(inTermsOf(proposal.outcome, forecast.probability)) : '–'}
  </Stat>
  {#if isWaiting}
    <Stat
      label="{outcome} price {connection.lostAt ? '(old)' : 'now'}"
      context="{shown(priceThen)} when asked"
    >
      {shown(priceNow)}
    </Stat>
  {:else}
    <Stat label="{outcome} price" context="when asked">{shown(priceThen)}</Stat>
  {/if}
  {#if edge}
    <Stat label="Edge after fees" context="a contract">{cents(edge.perContract)}</Stat>
    <Stat
      label="Yearly return"
      context={edge.lockedMs === undefined
        ? order.side === 'buy'
          ? 'no close time'
          : 'nothing is locked'
        : `locked ${roughSpan(edge.lockedMs / 1_000)}`}
    >
      {edge.yearlyReturn === undefined
        ? '–'
        : edge.yearlyReturn > 9.99
          ? '>999%'
          : percent(edge.yearlyReturn)}
    </Stat>
  {/if}
</div>
{#if isWaiting && priceNow !== undefined && priceNow !== priceThen && isPastLimit(proposal, priceNow)}
  <Notice tone="warn">
    The market has moved past the limit of {cents(proposal.price)}, so the order may not fill.
  </Notice>
{:else if hasMoved}
  <Notice>The market has moved from {shown(priceThen)} to {shown(priceNow)} since this was asked.</Notice>
{/if}

<style>
  .pair {
    --stat-size: 1.2rem;
    --least: 120px;
    padding: 10px 14px;
    border-radius: 6px;
    background: var(--page);
  }
  .six {
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }
  @media (max-width: 600px) {
    /* Two rows, so that the buttons stay on the first screen. */
    .six {
      --stat-size: 1.05rem;
      --small: 0.7rem;
      gap: 8px;
      padding: 8px 10px;
    }
  }
</style>
