<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { Approval, Page } from '#lib/api/types.ts';
  import Queue from '#lib/approvals/Queue.svelte';
  import { describeDecision, statusLabels } from '#lib/approvals/status.ts';
  import BudgetWarnings from '#lib/budgets/BudgetWarnings.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { asksForEveryOrder } from '#lib/desk/limits.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import Empty from '#lib/ui/Empty.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Status from '#lib/ui/Status.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const asksForAll = $derived(workspace.desk && asksForEveryOrder(workspace.desk.limits));
  const decided = new LivePages(['approval'], async ({ limit, cursor }) => {
    // Waiting requests are in the same list, and can fill whole pages of it.
    const items: Approval[] = [];
    let nextCursor: string | null = cursor ?? null;
    do {
      const query = { limit, cursor: nextCursor ?? undefined };
      const page: Page<Approval> = await dataOf(workspace.api.GET('/approvals', { params: { query } }));
      items.push(...page.items.filter(({ status }) => status !== 'pending'));
      nextCursor = page.nextCursor;
    } while (nextCursor !== null && items.length < limit / 2);
    return { items, nextCursor };
  });
</script>

<PageHeader title="Inbox" />
<BudgetWarnings />
<Queue>
  {#snippet empty()}
    <div class="card">
      <Empty>
        Nothing is waiting. {asksForAll ? 'All orders' : 'Large orders'} and spent budgets come here for a decision.
      </Empty>
    </div>
  {/snippet}
</Queue>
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
