<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { dayAndMinute } from '#lib/format/time.ts';
  import GoalProgress from '#lib/goals/GoalProgress.svelte';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import ReportFigures from '#lib/reports/ReportFigures.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const { api } = useWorkspace();
  const reports = new LivePages(['report'], (query) => dataOf(api.GET('/reports', { params: { query } })), {
    size: 10,
  });
</script>

<PageHeader title="Reports" about="The figures come from the ledger. The words are their author's." />
<div class="card">
  <Paged pages={reports} empty="No report yet. The CEO writes one each day, or when you wake it.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as { id, author, createdAt, commentary, figures } (id)}
          <li class="pair">
            <div class="stack tight">
              <h2>{dayAndMinute(createdAt)} UTC <span class="note">by {author.name}</span></h2>
              <p class="written">{commentary}</p>
            </div>
            <ReportFigures {figures} />
            <div class="stack">
              {#each figures.goals as goal (goal.id)}<GoalProgress {goal} />{/each}
            </div>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</div>

<style>
  li {
    --least: 280px;
    gap: 20px 40px;
    padding: 16px;
  }
</style>
