<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Approval } from '../api/types.ts';
  import LimitUse from '../approvals/LimitUse.svelte';
  import RequestLayout from '../approvals/RequestLayout.svelte';
  import StrategyRecord from '../approvals/StrategyRecord.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, dollars, quantity } from '../format/numbers.ts';
  import { sentencesOf } from '../orders/terms.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Stat from '../ui/Stat.svelte';
  import { liveBasket } from './live.ts';
  import RequestedLeg from './RequestedLeg.svelte';
  import { basketIn, leastProfitOf } from './terms.ts';

  let { approval, brief, decision }: { approval: Approval; brief: boolean; decision: Snippet } = $props();

  const workspace = useWorkspace();
  const query = liveBasket(() => approval.subjectId);
  const terms = $derived(basketIn(approval));
</script>

<Loaded {query}>
  {#snippet children(basket)}
    {const verdict = $derived(basket.verdicts[0]!)}
    <RequestLayout {brief}>
      <div class="row">
        <h2>Buy {quantity(terms.size)} of each of {basket.legs.length} legs</h2>
        {#if workspace.desk?.money === 'real'}<Badge tone="bad">Real money</Badge>{/if}
      </div>
      <ul class="stack tight">
        {#each basket.legs as leg (leg.market)}
          <RequestedLeg {leg} showsRules={!brief} isWaiting={approval.status === 'pending'} />
        {/each}
      </ul>
      <div class="pair">
        <Stat label="Most it can lose" context="if every leg loses">{dollars(terms.worstLoss)}</Stat>
        <Stat label="Profit at worst prices" context="if a set pays {cents(terms.payout)}">
          {dollars(leastProfitOf(terms))}
        </Stat>
        <Stat label="If a leg is missing" context="at most, selling back">
          {dollars(terms.unwindLossMax)}
        </Stat>
      </div>
      <dl>
        {#if terms.size !== basket.sizeAsked}
          <dt class="note">What was asked</dt>
          <dd>{quantity(basket.sizeAsked)} of each, risking {dollars(verdict.worstLoss)}.</dd>
        {/if}
        <dt class="note">Why it is wanted</dt>
        <dd class="written">{basket.strategy ? `${basket.strategy}: ` : ''}{basket.reason}</dd>
        <dt class="note">Why it needs a person</dt>
        <dd>{sentencesOf(verdict.approvalReasons)}</dd>
      </dl>
      <div class="stack tight">{@render decision()}</div>
      <p class="note">
        Once a leg fills, the desk completes or unwinds the basket on these terms. Only a halt stops that.
      </p>
      {#if brief}<a class="link" href={workspace.href('inbox', approval.id)}>Rules and limits</a>{/if}
      {#snippet rail()}<LimitUse
          verdict={basket.verdicts[1] ?? verdict}
        />{#if basket.strategy}<StrategyRecord name={basket.strategy} />{/if}{/snippet}
    </RequestLayout>
  {/snippet}
</Loaded>

<style>
  ul {
    padding: 0;
    list-style: none;
  }
  .pair {
    --stat-size: 1.2rem;
    --least: 120px;
    padding: 10px 14px;
    border-radius: 6px;
    background: var(--page);
  }
</style>
