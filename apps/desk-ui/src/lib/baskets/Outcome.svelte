<script lang="ts">
  import type { Basket } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars, quantity } from '../format/numbers.ts';
  import Notice from '../ui/Notice.svelte';
  import { describeDenials } from './terms.ts';

  let { basket, isApproved = false }: { basket: Basket; isApproved?: boolean } = $props();

  const workspace = useWorkspace();
  const { status, statusReason, alert, hedged, size, unwindLoss, approvalId } = $derived(basket);
</script>

{#if status === 'denied'}
  <Notice tone="bad">
    <strong>{isApproved ? 'Not placed: the gate judged it again and denied it.' : 'Denied.'}</strong>
    {describeDenials(basket)}
  </Notice>
{:else if status === 'stopped'}
  <Notice tone={alert ? 'bad' : 'warn'}>
    <strong>Stopped.</strong>
    {statusReason}
    {alert ?? 'No leg is unhedged.'}
    {#if alert}<a class="link" href={workspace.href('portfolio')}>Open the portfolio</a>{/if}
  </Notice>
{:else if status === 'complete'}
  <Notice tone="good">
    <strong>Hedged {quantity(hedged)} of {quantity(size)}.</strong>
    {statusReason}
  </Notice>
{:else if status === 'unwound'}
  <Notice tone="warn">
    <strong>
      Unwound, {Number(unwindLoss) < 0 ? 'gaining' : 'losing'}
      {dollars(Math.abs(Number(unwindLoss)))}.
    </strong>
    {statusReason}
  </Notice>
{:else if status === 'missed'}
  <Notice><strong>Nothing was bought.</strong> {statusReason}</Notice>
{:else if status === 'working'}
  <Notice tone={alert ? 'bad' : 'accent'}>
    <strong>Working.</strong>
    {alert
      ? `The fate of one of its orders is unknown. ${alert}`
      : `${quantity(hedged)} of ${quantity(size)} are hedged so far.`}
  </Notice>
{:else if approvalId && !isApproved}
  <Notice tone="warn">
    <strong>Held for approval.</strong>
    <a class="link" href={workspace.href('inbox', approvalId)}>Open the request</a>
  </Notice>
{:else}
  <Notice>The gate is judging it on the current books.</Notice>
{/if}
