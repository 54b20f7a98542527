<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import ApprovedOutcome from '../baskets/ApprovedOutcome.svelte';
  import BasketRequest from '../baskets/BasketRequest.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { timeLeft } from '../format/time.ts';
  import Excerpt from '../governance/Excerpt.svelte';
  import { nowMs } from '../live/now.ts';
  import ProposalOutcome from '../orders/ProposalOutcome.svelte';
  import Icon from '../ui/Icon.svelte';
  import Status from '../ui/Status.svelte';
  import Decide from './Decide.svelte';
  import OrderRequest from './OrderRequest.svelte';
  import { orderIn } from './payoff.ts';
  import { requestViews } from './request-views.ts';
  import { describeDecision, statusLabels } from './status.ts';

  interface Props {
    approval: Approval;
    brief?: boolean;
    /** Changes whenever the cards above it do. */
    place?: string;
    /** With this, a request that has ended shrinks to its outcome. */
    ondismiss?: () => void;
  }
  let { approval, brief = false, place, ondismiss }: Props = $props();

  const workspace = useWorkspace();
  const isWaiting = $derived(approval.status === 'pending');
  const Details = $derived(requestViews[approval.kind]);
  let card = $state<HTMLElement>();
</script>

{#snippet decision()}
  {#if isWaiting}
    <!-- The buttons are about to go, and the keyboard should stay where the outcome will be. -->
    <Decide {approval} {place} ondecided={() => card?.focus()} />
  {:else}
    <div class="stack tight">
      <p role="status">{describeDecision(approval, workspace.me.id)}</p>
      {#if approval.status === 'approved' && approval.kind === 'order'}
        <ProposalOutcome proposalId={approval.subjectId} isApproved />
      {:else if approval.status === 'approved' && approval.kind === 'basket'}
        <ApprovedOutcome basketId={approval.subjectId} />
      {/if}
    </div>
  {/if}
{/snippet}

<article
  class={['card', { waiting: isWaiting }]}
  aria-label={approval.summary}
  tabindex="-1"
  bind:this={card}
>
  <header>
    {#if isWaiting}
      <strong>{statusLabels.pending}</strong>
    {:else}
      <Status status={approval.status} label={statusLabels[approval.status]} />
    {/if}
    <span class="muted asker">Asked by {approval.requestedBy.name}</span>
    {#if isWaiting}
      <span class="row figure left">
        <Icon name="clock" size={14} />{timeLeft(approval.expiresAt, nowMs())} left
      </span>
    {:else if ondismiss}
      <button class="quiet" aria-label="Dismiss" onclick={ondismiss}><Icon name="cross" /></button>
    {/if}
  </header>
  <div class="body stack">
    {#if !isWaiting && ondismiss}
      <div class="stack tight">
        <h2><a href={workspace.href('inbox', approval.id)}>{approval.summary}</a></h2>
        {#if approval.status === 'approved' && approval.kind === 'order'}<p class="note">
            Approved to lose at most {dollars(orderIn(approval).worstLoss)}.
          </p>{/if}
        {@render decision()}
      </div>
    {:else if approval.kind === 'order'}
      <OrderRequest {approval} {brief} {decision} />
    {:else if approval.kind === 'basket'}
      <BasketRequest {approval} {brief} {decision} />
    {:else}
      <h2>{approval.summary}</h2>
      {#if approval.rationale}<Excerpt
          label="{approval.requestedBy.name} says"
          text={approval.rationale}
        />{/if}
      {#if Details}<Details {approval} />{/if}
      {@render decision()}
    {/if}
  </div>
</article>

<style>
  article {
    container-type: inline-size;
    overflow: clip;
  }
  header {
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: 36px;
    padding: 0 8px 0 16px;
    border-bottom: 1px solid var(--line);
    font-size: var(--small);
  }
  .waiting {
    border-color: var(--warn-line);
    header {
      border-bottom: none;
      background: var(--warn-wash);
      color: var(--warn);
    }
  }
  .asker {
    flex: 1;
  }
  .left {
    gap: 5px;
    padding-right: 8px;
  }
  .body {
    --gap: 12px;
    padding: 14px 16px;
  }
</style>
