<script lang="ts">
  import { liveAgents } from '../agents/agents.ts';
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { date } from '../format/time.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Facts from './Facts.svelte';
  import FiringEffects from './FiringEffects.svelte';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const agent = $derived(agents.value?.find(({ id }) => id === approval.subjectId));
</script>

<Loaded query={agents}>
  {#if agent}
    <Facts>
      <dt>Job</dt>
      <dd>{agent.title || agent.role}, since {date(agent.createdAt)}</dd>
      <dt>Spent</dt>
      <dd>{dollars(agent.spent)} this month</dd>
      <dt>Record</dt>
      <dd><a class="link" href={workspace.href('agents', agent.id)}>Its runs, tickets and reviews</a></dd>
    </Facts>
    {#if approval.status === 'pending'}<FiringEffects {agent} />{/if}
  {/if}
</Loaded>
