<script lang="ts">
  import type { Goal } from '../api/types.ts';
  import Status from '../ui/Status.svelte';
  import GoalProgress from './GoalProgress.svelte';

  let { goals, onedit }: { goals: readonly Goal[]; onedit?: (goal: Goal) => void } = $props();

  const byParent = $derived(Map.groupBy(goals, ({ parentId }) => parentId));
</script>

{#snippet branch(goal: Goal)}
  <li class="stack">
    <div class="goal">
      <div class="stack tight">
        <GoalProgress {goal} />
        {#if goal.description}<p class="note written">{goal.description}</p>{/if}
        {#if goal.status !== 'active'}<p><Status status={goal.status} /></p>{/if}
      </div>
      {#if onedit}<button class="quiet" aria-label="Edit {goal.title}" onclick={() => onedit(goal)}>
          Edit
        </button>{/if}
    </div>
    {#if byParent.has(goal.id)}
      <ul class="stack under">
        {#each byParent.get(goal.id) ?? [] as child (child.id)}{@render branch(child)}{/each}
      </ul>
    {/if}
  </li>
{/snippet}

<ul class="divided">
  {#each byParent.get(null) ?? [] as goal (goal.id)}{@render branch(goal)}{/each}
</ul>

<style>
  .divided > li {
    padding-block: 14px;
  }
  .goal {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 12px;
  }
  .under {
    padding-left: 16px;
    border-left: 2px solid var(--line);
  }
</style>
