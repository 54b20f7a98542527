<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Status from '../ui/Status.svelte';
  import When from '../ui/When.svelte';
  import AgentStatus from './AgentStatus.svelte';
  import Results from './Results.svelte';
  import Spend from './Spend.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const runs = new LiveQuery(
    ['run'],
    () => dataOf(workspace.api.GET('/runs', { params: { query: { agentId: agent.id, limit: 1 } } })),
    { restMs: 1_500 },
  );
  const run = $derived(runs.value?.items[0]);
</script>

<article class="card stack" aria-label={agent.name}>
  <div>
    <div class="spread">
      <h2><a href={workspace.href('agents', agent.id)}>{agent.name}</a></h2>
      <AgentStatus {agent} />
    </div>
    <p class="muted">{agent.title || agent.role}</p>
  </div>
  <div class="note"><Spend {agent} /></div>
  <Results agentId={agent.id} />
  <div class="run">
    {#if run}
      <p class="spread note">
        <span>Last run <When at={run.startedAt} relative /></span>
        {#if run.status !== 'succeeded'}<Status status={run.status} />{/if}
      </p>
      <p class="summary">{run.summary}</p>
    {:else if runs.value}
      <p class="note">It has not run yet.</p>
    {:else if runs.failure}
      <p class="note">Its last run could not be read.</p>
    {/if}
  </div>
</article>

<style>
  article {
    --gap: 10px;
    position: relative;
    width: 100%;
    padding: 12px 14px;
    &:hover {
      border-color: var(--line-strong);
    }
  }
  h2 {
    font-size: 0.95rem;
  }
  a::after {
    position: absolute;
    inset: 0;
    z-index: 1;
    content: '';
  }
  .run {
    min-height: 56px;
  }
  .summary {
    max-height: 2lh;
    overflow: hidden;
    font-size: var(--small);
  }
</style>
