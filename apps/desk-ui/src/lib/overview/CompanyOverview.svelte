<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import OrgChart from '../agents/OrgChart.svelte';
  import Queue from '../approvals/Queue.svelte';
  import { useWorkspace } from '../company/workspace.ts';
  import GoalsPanel from '../goals/GoalsPanel.svelte';
  import TicketList from '../tickets/TicketList.svelte';
  import Panel from '../ui/Panel.svelte';

  const workspace = useWorkspace();
  const agents = liveAgents();
</script>

<Queue brief />
<div class="with-rail">
  <Panel title="Latest tickets" flush>
    {#snippet aside()}<a class="link" href={workspace.href('tickets')}>All tickets</a>{/snippet}
    <TicketList size={8} empty="No tickets yet." />
  </Panel>
  <GoalsPanel />
</div>
<Panel title="Agents">
  {#snippet aside()}<a class="link" href={workspace.href('agents')}>Manage agents</a>{/snippet}
  <OrgChart {agents} />
</Panel>
