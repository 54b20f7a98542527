<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import OrderOutcome from './OrderOutcome.svelte';
  import { sentencesOf } from './terms.ts';

  let { proposalId, isApproved = false }: { proposalId: string; isApproved?: boolean } = $props();

  const workspace = useWorkspace();
  const proposal = new LiveQuery(
    ['proposal'],
    () => dataOf(workspace.api.GET('/proposals/{id}', byId(proposalId))),
    { key: () => proposalId },
  );
</script>

<Loaded query={proposal}>
  {#snippet children({ orderId, status, denials, approvalId })}
    {#if orderId}
      <OrderOutcome {orderId} />
    {:else if status === 'denied'}
      <Notice tone="bad">
        <strong>{isApproved ? 'Not placed: the gate judged it again and denied it.' : 'Denied.'}</strong>
        {sentencesOf(denials)}
      </Notice>
    {:else if approvalId && !isApproved}
      <Notice tone="warn">
        <strong>Held for approval.</strong>
        <a class="link" href={workspace.href('inbox', approvalId)}>Open the request</a>
      </Notice>
    {:else}
      <Notice>The gate is judging it on the current book.</Notice>
    {/if}
  {/snippet}
</Loaded>
