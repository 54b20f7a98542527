<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import OrgChart from '../agents/OrgChart.svelte';
  import Queue from '../approvals/Queue.svelte';
  import GoalsPanel from '../goals/GoalsPanel.svelte';
  import TicketList from '../tickets/TicketList.svelte';
  import Panel from '../ui/Panel.svelte';

  const agents = liveAgents();
</script>

<Queue brief />
<div class="with-rail">
  <Panel title="Latest tickets" flush><TicketList size={8} empty="No tickets yet." /></Panel>
  <GoalsPanel />
</div>
<Panel title="Agents"><OrgChart {agents} /></Panel>
