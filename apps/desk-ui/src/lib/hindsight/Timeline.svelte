<script lang="ts">
  import type { Run, Schemas, Verdict } from '../api/types.ts';
  import { describeDecision, statusLabels } from '../approvals/status.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, percent } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import { describePayout } from '../markets/result.ts';
  import ResultSource from '../markets/ResultSource.svelte';
  import { contracts, describeTerms, sentencesOf } from '../orders/terms.ts';
  import Profit from '../ui/Profit.svelte';
  import SourceLink from '../ui/SourceLink.svelte';
  import Status from '../ui/Status.svelte';
  import Step from './Step.svelte';
  import VerdictStep from './VerdictStep.svelte';

  let { replay }: { replay: Schemas['DecisionReplay'] } = $props();

  const workspace = useWorkspace();
  const { news, signal, forecast, idea, basket, proposal, approval, order, fills, settlements, parameters } =
    $derived(replay);
  const [first, second] = $derived(proposal.verdicts);
  const runOf = ({ runId }: { runId: string | null }): Run | undefined =>
    replay.runs.find(({ id }) => id === runId);
  const priceThen = (mid: string | null): string =>
    mid === null ? 'The market had no price.' : `YES stood at ${cents(mid)}.`;
</script>

{#snippet judged(verdict: Verdict)}
  {const limits = $derived(replay.limits.find(({ version }) => version === verdict.limitsVersion)?.limits)}
  <VerdictStep {verdict} {limits} outcome={proposal.outcome} isSecond={verdict === second} />
{/snippet}

{#snippet strategyVersion({ strategy, version }: { strategy: string; version: string })}
  {const settings = $derived(
    Object.entries(parameters ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`),
  )}
  <p class="note">
    <a class="link" href={workspace.href('strategies', strategy)}>{strategy}</a>, version {version}{settings.length >
    0
      ? `, with ${settings.join(', ')}`
      : ''}.
  </p>
{/snippet}

<ol aria-label="Steps, latest first">
  {#each settlements.toReversed() as settlement (settlement.id)}
    <Step icon="goal" title="Settled {describePayout(settlement.payout)}" at={settlement.at}>
      <p>
        The desk's whole position of {contracts(settlement)} cost {dollars(settlement.cost)} and paid {dollars(
          settlement.proceeds,
        )}:
        <Profit amount={settlement.profit} /> after fees. <ResultSource source={settlement.resultSource} />
      </p>
    </Step>
  {/each}
  {#each fills.toReversed() as fill (fill.id)}
    <Step icon="orders" title="Fill" at={fill.at}>
      <p>
        {fill.side === 'buy' ? 'Bought' : 'Sold'}
        {contracts(fill)} at {cents(fill.price)}, with a fee of {dollars(fill.fee)}.
        {#if fill.status !== 'confirmed'}<Status status={fill.status} />{/if}
      </p>
    </Step>
  {/each}
  {#if order}
    <Step icon="propose" title="Order" at={order.at}>
      <p>
        <Status status={order.status} /> Sent to {describeTerms(order)}. {order.statusReason
          ? labelOf(order.statusReason)
          : ''}
      </p>
    </Step>
  {/if}
  {#if second}{@render judged(second)}{/if}
  {#if basket && first}{@render judged(first)}{/if}
  {#if approval}
    <Step
      icon="inbox"
      title={statusLabels[approval.status]}
      by={approval.decidedBy}
      at={approval.decidedAt ?? approval.createdAt}
      onWallClock
    >
      <p><a class="link" href={workspace.href('inbox', approval.id)}>{approval.summary}</a></p>
      {#if approval.status !== 'pending'}<p class="muted">
          {describeDecision(approval, workspace.me.id)}
        </p>{/if}
    </Step>
  {/if}
  {#if basket}
    <Step
      icon="basket"
      title="Basket"
      by={basket.author}
      at={basket.verdicts[0]?.at ?? basket.createdAt}
      run={runOf(basket)}
    >
      <p class="written">{basket.reason}</p>
      <p class="muted">{sentencesOf(basket.verdicts[0]?.approvalReasons ?? [])}</p>
      <p><a class="link" href={workspace.href('baskets', basket.id)}>Its {basket.legs.length} legs</a></p>
    </Step>
  {:else}
    {#if first}{@render judged(first)}{/if}
    <Step
      icon="propose"
      title="Proposal"
      by={proposal.author}
      at={first?.at ?? proposal.createdAt}
      run={runOf(proposal)}
    >
      <p>{labelOf(describeTerms(proposal))}.</p>
      <p class="written muted">{proposal.reason}</p>
    </Step>
  {/if}
  {#if idea}
    <Step icon="forecast" title="Idea" by={idea.author} at={idea.at} run={runOf(idea)}>
      <p class="written">{idea.reason}</p>
      {@render strategyVersion(idea)}
    </Step>
  {/if}
  {#if forecast}
    <Step icon="forecast" title="Forecast" by={forecast.author} at={forecast.at} run={runOf(forecast)}>
      <p>
        {percent(forecast.probability)} YES{forecast.rawProbability === forecast.probability
          ? ''
          : `, recalibrated from ${percent(forecast.rawProbability)}`}.
        {priceThen(forecast.mid)}
      </p>
      <p class="written muted">{forecast.reason}</p>
      {@render strategyVersion(forecast)}
    </Step>
  {/if}
  {#if signal}
    <Step icon="signal" title="Signal" by={signal.author} at={signal.at} run={runOf(signal)}>
      <p>
        It favoured {signal.direction === 'none' ? 'neither side' : signal.direction.toUpperCase()}, with a
        strength of
        {signal.strength.toFixed(2)} out of 1. {priceThen(signal.mid)}
      </p>
      <p class="written muted">{signal.summary}</p>
    </Step>
  {/if}
  {#if news}
    <Step icon="report" title="News" by={{ name: news.source }} at={news.at}>
      <p><strong>{news.headline}</strong></p>
      <p class="written muted">{news.summary}</p>
      <SourceLink url={news.url} />
    </Step>
  {/if}
</ol>

<style>
  ol {
    max-width: 920px;
  }
</style>
