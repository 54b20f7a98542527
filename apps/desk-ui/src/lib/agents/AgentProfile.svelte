<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactSpan } from '../format/time.ts';
  import { liveGoals } from '../goals/goals.ts';
  import Panel from '../ui/Panel.svelte';
  import { liveAgents } from './agents.ts';
  import { describeHeartbeat } from './heartbeats.ts';
  import RuntimeFacts from './RuntimeFacts.svelte';
  import { canCost } from './runtimes.ts';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const goals = liveGoals();
  const manager = $derived(agents.value?.find(({ id }) => id === agent.reportsTo));
</script>

<Panel title="Job">
  <div class="stack">
    {#if agent.jobDescription}<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, and so must be reached by keyboard) -->
      <p class="written" tabindex="0">{agent.jobDescription}</p>{/if}
    <dl class="facts">
      <dt>Role</dt>
      <dd>{agent.role}</dd>
      <dt>Reports to</dt>
      <dd>
        {#if manager}<a class="link" href={workspace.href('agents', manager.id)}>{manager.name}</a>{/if}
        {#if agent.reportsTo === null}The board{/if}
      </dd>
      <dt>Serves</dt>
      <dd>{agent.goalId ? goals.value?.find(({ id }) => id === agent.goalId)?.title : 'The mission'}</dd>
      <RuntimeFacts runtime={agent.runtime} />
      <dt>Longest run</dt>
      <dd>{exactSpan(agent.timeoutSeconds)}</dd>
    </dl>
  </div>
</Panel>
<Panel title="Heartbeats" flush>
  <ul class="divided">
    {#each agent.heartbeats as heartbeat (heartbeat.name)}
      <li>
        <p>{heartbeat.name}</p>
        <p class="note">{describeHeartbeat(heartbeat)}</p>
        {#if canCost(agent.runtime) && !heartbeat.evenIfIdle}<p class="note">Free when nothing is new</p>{/if}
      </li>
    {:else}
      <li class="muted">None. It wakes only when there is work for it.</li>
    {/each}
  </ul>
</Panel>

<style>
  .written {
    max-height: 14lh;
    overflow-y: auto;
  }
</style>
