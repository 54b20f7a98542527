<script lang="ts">
  import type { Goal } from '#lib/api/types.ts';
  import CompanyDialog from '#lib/company/CompanyDialog.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import GoalDialog from '#lib/goals/GoalDialog.svelte';
  import { liveGoals, progressTopics } from '#lib/goals/goals.ts';
  import GoalTree from '#lib/goals/GoalTree.svelte';
  import StrategyHistoryPanel from '#lib/governance/StrategyHistoryPanel.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const workspace = useWorkspace();
  const query = liveGoals(progressTopics);
  const mayEdit = $derived(workspace.can('manage'));
  let isEditingCompany = $state(false);
  let goalDialog = $state.raw<{ editing?: Goal }>();
</script>

<PageHeader title="Goals" about="Every agent and ticket serves a goal, and every goal serves the mission.">
  {#if mayEdit}
    <button onclick={() => (isEditingCompany = true)}>Edit mission and strategy</button>
    <button class="primary" onclick={() => (goalDialog = {})}>New goal</button>
  {/if}
</PageHeader>
<div class="pair">
  <div class="stack">
    <Panel title="Mission"><p class="written">{workspace.company.mission || 'Not written yet.'}</p></Panel>
    <Panel title="Strategy"><p class="written">{workspace.company.strategy || 'Not written yet.'}</p></Panel>
    <StrategyHistoryPanel />
  </div>
  <Panel title="Goals and targets" flush>
    <Loaded {query}>
      {#snippet children(goals)}
        {#if goals.length > 0}
          <GoalTree {goals} onedit={mayEdit ? (editing) => (goalDialog = { editing }) : undefined} />
        {:else}
          <Empty>No goals yet.</Empty>
        {/if}
      {/snippet}
    </Loaded>
  </Panel>
</div>
{#if isEditingCompany}<CompanyDialog onclose={() => (isEditingCompany = false)} />{/if}
{#if goalDialog}<GoalDialog {...goalDialog} onclose={() => (goalDialog = undefined)} />{/if}

<style>
  .pair {
    --least: 400px;
  }
</style>
