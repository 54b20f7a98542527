<script lang="ts">
  import type { Snippet } from 'svelte';
  import { byId, dataOf } from '../api/client.ts';
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Depth from '../markets/Depth.svelte';
  import MarketLink from '../markets/MarketLink.svelte';
  import { describeTerms, sentencesOf } from '../orders/terms.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { readGrounds } from './grounds.ts';
  import LimitUse from './LimitUse.svelte';
  import { isAmended, orderIn } from './payoff.ts';
  import Reasoning from './Reasoning.svelte';
  import RequestLayout from './RequestLayout.svelte';
  import Stakes from './Stakes.svelte';
  import StrategyRecord from './StrategyRecord.svelte';

  let { approval, brief, decision }: { approval: Approval; brief: boolean; decision: Snippet } = $props();

  const workspace = useWorkspace();
  const grounds = new LiveQuery([], () => readGrounds(workspace.api, approval.subjectId));
  const order = $derived(orderIn(approval));
  const market = new LiveQuery(['market'], () =>
    dataOf(workspace.api.GET('/markets/{id}', byId(order.market))),
  );
  const isWaiting = $derived(approval.status === 'pending');
</script>

<Loaded query={grounds}>
  {#snippet children(known)}
    {const { proposal, verdict, news, signal } = $derived(known)}
    <RequestLayout {brief}>
      <div>
        <div class="row">
          <h2>{labelOf(describeTerms(order))}</h2>
          {#if workspace.desk?.money === 'real'}<Badge tone="bad">Real money</Badge>{/if}
        </div>
        <p><MarketLink of={proposal} /> <span class="note">{labelOf(market.value?.venue ?? '')}</span></p>
      </div>
      <Stakes {order} grounds={known} market={market.value} {isWaiting} />
      <dl>
        {#if isAmended(proposal, order)}
          <dt class="note">What was asked</dt>
          <dd>{labelOf(describeTerms(proposal))}, risking {dollars(verdict.worstLoss)}.</dd>
        {/if}
        <dt class="note">Why it is wanted</dt>
        <dd class="written">{news?.headline ?? signal?.summary ?? proposal.reason}</dd>
        <dt class="note">Why it needs a person</dt>
        <dd>{sentencesOf(verdict.approvalReasons)}</dd>
      </dl>
      <div class="stack tight">{@render decision()}</div>
      {#if brief}
        <a class="link" href={workspace.href('inbox', approval.id)}>Reasoning, limits and the book</a>
      {:else}
        <Reasoning grounds={known} />
        {#if known.forecast}<StrategyRecord name={known.forecast.strategy} />{/if}
        {#if !isWaiting}<a class="link" href={workspace.href('replay', 'proposal', proposal.id)}>
            Replay this decision
          </a>{/if}
      {/if}
      {#snippet rail()}
        <LimitUse verdict={(approval.status === 'approved' && proposal.verdicts[1]) || verdict} />
        <section class="stack tight">
          <h3>{isWaiting ? 'The book' : 'The book when it was asked'}</h3>
          <Depth
            depth={(isWaiting && market.value?.depth) || verdict.depth}
            outcome={proposal.outcome}
            levelsMax={5}
          />
        </section>
      {/snippet}
    </RequestLayout>
  {/snippet}
</Loaded>
