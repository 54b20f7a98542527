<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import Queue from '#lib/approvals/Queue.svelte';
  import { describeDecision, statusLabels } from '#lib/approvals/status.ts';
  import BudgetWarnings from '#lib/budgets/BudgetWarnings.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { asksForEveryOrder } from '#lib/desk/limits.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import WaitingPairs from '#lib/pairs/WaitingPairs.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Status from '#lib/ui/Status.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const asksForAll = $derived(workspace.desk && asksForEveryOrder(workspace.desk.limits));
  const decided = new LivePages(['approval'], (paging) =>
    dataOf(workspace.api.GET('/approvals', { params: { query: { ...paging, status: 'ended' } } })),
  );
</script>

<PageHeader title="Inbox">
  {#if workspace.desk}<a class="link" href={workspace.href('inbox', 'worth')}>
      What approvals were worth
    </a>{/if}
</PageHeader>
<BudgetWarnings />
<Queue>
  {#snippet empty()}
    <div class="card">
      <Empty>
        Nothing is waiting. {asksForAll ? 'All orders' : 'Large orders'}, hires, budgets and finished work
        come here for a decision.
      </Empty>
    </div>
  {/snippet}
</Queue>
{#if workspace.desk}<WaitingPairs />{/if}
<Panel title="Decided" flush>
  <Paged pages={decided} empty="Nothing has been decided yet.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as approval (approval.id)}
          <li class="spread">
            <div>
              <a href={workspace.href('inbox', approval.id)}>{approval.summary}</a>
              <p class="note">
                <When at={approval.decidedAt ?? approval.createdAt} relative /> · {describeDecision(
                  approval,
                  workspace.me.id,
                )}
              </p>
            </div>
            <Status status={approval.status} label={statusLabels[approval.status]} />
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
