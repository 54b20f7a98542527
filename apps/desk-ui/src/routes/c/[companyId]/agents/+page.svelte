<script lang="ts">
  import AgentDialog from '#lib/agents/AgentDialog.svelte';
  import { liveAgents } from '#lib/agents/agents.ts';
  import OrgChart from '#lib/agents/OrgChart.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { dollars, roundDollars } from '#lib/format/numbers.ts';
  import FormerAgents from '#lib/governance/FormerAgents.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const workspace = useWorkspace();
  const agents = liveAgents();
  const { spent, monthlyBudget } = $derived(workspace.company);
  let isAdding = $state(false);
</script>

<PageHeader
  title="Org chart"
  about="The agents have spent {dollars(spent)}{monthlyBudget
    ? ` of ${roundDollars(monthlyBudget)}`
    : ''} this month."
>
  {#if workspace.can('manage')}<button class="primary" onclick={() => (isAdding = true)}>
      Add an agent
    </button>{/if}
</PageHeader>
<OrgChart {agents} />
<FormerAgents agents={agents.value ?? []} />
{#if isAdding}<AgentDialog onclose={() => (isAdding = false)} />{/if}
