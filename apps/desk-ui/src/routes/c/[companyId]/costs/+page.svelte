<script lang="ts">
  import { liveAgents } from '#lib/agents/agents.ts';
  import BudgetsPanel from '#lib/budgets/BudgetsPanel.svelte';
  import CostList from '#lib/budgets/CostList.svelte';
  import MonthPanel from '#lib/budgets/MonthPanel.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const workspace = useWorkspace();
  const agents = liveAgents();
  const nameOf = (agentId: string): string | undefined =>
    agents.value?.find(({ id }) => id === agentId)?.name;
</script>

<PageHeader
  title="Costs"
  about="A model call is made only if the most that it can cost fits every budget over its agent."
>
  <a class="link" href={workspace.href('settings')}>Providers and prices</a>
</PageHeader>
<div class="with-rail">
  <div class="stack">
    <MonthPanel />
    <Panel title="Latest costs" flush><CostList {nameOf} /></Panel>
  </div>
  <BudgetsPanel />
</div>
