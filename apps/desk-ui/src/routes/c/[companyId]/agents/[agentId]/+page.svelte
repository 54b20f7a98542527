<script lang="ts">
  import AgentControls from '#lib/agents/AgentControls.svelte';
  import AgentProfile from '#lib/agents/AgentProfile.svelte';
  import AgentStatus from '#lib/agents/AgentStatus.svelte';
  import CostsPanel from '#lib/agents/CostsPanel.svelte';
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import FireButton from '#lib/governance/FireButton.svelte';
  import FiredNotice from '#lib/governance/FiredNotice.svelte';
  import JobHistoryPanel from '#lib/governance/JobHistoryPanel.svelte';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import MessagesPanel from '#lib/messages/MessagesPanel.svelte';
  import NotesPanel from '#lib/notes/NotesPanel.svelte';
  import ReviewsPanel from '#lib/reviews/ReviewsPanel.svelte';
  import RunsPanel from '#lib/runs/RunsPanel.svelte';
  import SkillsPanel from '#lib/skills/SkillsPanel.svelte';
  import Productivity from '#lib/tickets/Productivity.svelte';
  import TicketList from '#lib/tickets/TicketList.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import WebhookPanel from '#lib/webhooks/WebhookPanel.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(['agent', 'approval'], () =>
    dataOf(workspace.api.GET('/agents/{id}', byId(params.agentId))),
  );
</script>

<Loaded {query}>
  {#snippet children(agent)}
    <PageHeader title={agent.name} parent={{ label: 'Org chart', href: workspace.href('agents') }}>
      {#snippet about()}{agent.title || agent.role} <AgentStatus {agent} />{/snippet}
      <a class="link" href={workspace.href('agents', agent.id, 'history')}>Whole history</a>
      <FireButton {agent} />
      <AgentControls {agent} />
    </PageHeader>
    {#if agent.status === 'fired'}<FiredNotice {agent} />{/if}
    <Productivity agentId={agent.id} />
    <div class="with-rail">
      <div class="stack">
        <RunsPanel agentId={agent.id} />
        <Panel title="Tickets" flush>
          <TicketList filter={{ assigneeId: agent.id }} size={8} empty="No ticket is assigned to it." />
        </Panel>
        <ReviewsPanel {agent} />
        <MessagesPanel {agent} />
        <NotesPanel {agent} />
      </div>
      <div class="stack">
        <AgentProfile {agent} /><CostsPanel {agent} /><WebhookPanel {agent} /><SkillsPanel
          {agent}
        /><JobHistoryPanel {agent} />
      </div>
    </div>
  {/snippet}
</Loaded>
