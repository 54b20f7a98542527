<script lang="ts">
  import type { MarketDetail } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, percent } from '../format/numbers.ts';
  import { inTermsOf, priceMetBy } from '../orders/terms.ts';
  import Notice from '../ui/Notice.svelte';
  import Stat from '../ui/Stat.svelte';
  import type { Grounds } from './grounds.ts';
  import { isPastLimit, upsideOf, type RequestedOrder } from './payoff.ts';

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
  const shown = (price: number | undefined): string => (price === undefined ? '–' : cents(price));
</script>

<div class="pair">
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
</div>
{#if isWaiting && priceNow !== undefined && priceNow !== priceThen && isPastLimit(proposal, priceNow)}
  <Notice tone="warn">
    The market has moved past the limit of {cents(proposal.price)}, so the order may not fill.
  </Notice>
{/if}

<style>
  .pair {
    --stat-size: 1.2rem;
    --least: 120px;
    padding: 10px 14px;
    border-radius: 6px;
    background: var(--page);
  }
</style>
