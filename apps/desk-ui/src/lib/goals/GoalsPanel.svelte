<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import GoalProgress from './GoalProgress.svelte';
  import { liveGoals, progressTopics } from './goals.ts';

  const workspace = useWorkspace();
  const goals = liveGoals(progressTopics);
</script>

<Panel title="Goals">
  {#snippet aside()}<a class="link" href={workspace.href('goals')}>All goals</a>{/snippet}
  <Loaded query={goals}>
    {#snippet children(all)}
      <div class="stack">
        {#each all.filter(({ status }) => status === 'active').slice(0, 5) as goal (goal.id)}
          <GoalProgress {goal} />
        {:else}
          <Empty>No active goals.</Empty>
        {/each}
      </div>
    {/snippet}
  </Loaded>
</Panel>
