<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import BudgetMeters from './BudgetMeters.svelte';
  import { liveBudgets, type Budget } from './budgets.ts';
  import CapsDialog from './CapsDialog.svelte';

  const workspace = useWorkspace();
  const budgets = liveBudgets();
  let editing = $state<Budget>();
</script>

<Panel title="Budgets" flush>
  <Loaded query={budgets}>
    {#snippet children(items)}
      <ul class="divided">
        {#each items as budget (budget.id)}
          <li class="stack tight" aria-label={budget.name}>
            <div class="spread">
              <p class="row">
                {#if budget.owner === 'company'}
                  <strong>The whole company</strong>
                {:else}
                  <a href={workspace.href('agents', budget.id)}><strong>{budget.name}</strong></a>
                {/if}
                {#if budget.state === 'low'}<Badge tone="warn">80% used</Badge>{/if}
                {#if budget.state === 'spent'}<Badge tone="bad">Spent</Badge>{/if}
              </p>
              {#if workspace.can('manage')}
                <button class="quiet" onclick={() => (editing = budget)}>Set caps</button>
              {/if}
            </div>
            <BudgetMeters {budget} />
            {#if budget.state === 'spent'}
              <p class="note">
                Too little is left for another call. Work resumes when the cap is raised, or next month.
              </p>
            {/if}
          </li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Panel>

{#if editing}<CapsDialog budget={editing} onclose={() => (editing = undefined)} />{/if}
