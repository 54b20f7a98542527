<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Notice from '../ui/Notice.svelte';
  import { liveBudgets } from './budgets.ts';

  const workspace = useWorkspace();
  const budgets = liveBudgets();
  const low = $derived(budgets.value?.filter(({ state }) => state === 'low').map(({ name }) => name) ?? []);
</script>

{#if low.length > 0}
  <Notice tone="warn">
    {new Intl.ListFormat('en').format(low)}
    {low.length === 1 ? 'has' : 'have'} used 80% of this month's budget.
    <a class="link" href={workspace.href('costs')}>See the costs</a>
  </Notice>
{/if}
