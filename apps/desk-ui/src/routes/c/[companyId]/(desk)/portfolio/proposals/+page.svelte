<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { describeTerms, sentencesOf } from '#lib/orders/terms.ts';
  import Paged from '#lib/ui/Paged.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pages = new LivePages(['proposal'], (query) =>
    dataOf(workspace.api.GET('/proposals', { params: { query } })),
  );
</script>

<div class="card">
  <Paged {pages} empty="Nobody has proposed an order yet.">
    {#snippet children(items)}
      <Table {items} keyOf={({ id }) => id} columns={['Market', 'Order', 'Verdict', '#Time']}>
        {#snippet cells(proposal)}
          <td>
            <MarketLink of={proposal} />
            <p class="note written">{proposal.author.name}: {proposal.reason}</p>
          </td>
          <td class="wide figure">
            <a class="link" href={workspace.href('replay', 'proposal', proposal.id)}>
              {labelOf(describeTerms(proposal))}
            </a>
          </td>
          <td class="wide">
            <Status status={proposal.status} />
            {#if proposal.approvalId}<p>
                <a class="link" href={workspace.href('inbox', proposal.approvalId)}> Request </a>
              </p>{/if}
            <p class="note">{sentencesOf(proposal.denials)}</p>
          </td>
          <td class="muted"><When at={proposal.verdicts[0]?.at ?? proposal.createdAt} /></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
