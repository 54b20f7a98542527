<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import RunBriefing from '#lib/runs/RunBriefing.svelte';
  import RunLog from '#lib/runs/RunLog.svelte';
  import { describeWakes } from '#lib/runs/wakes.ts';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Status from '#lib/ui/Status.svelte';
  import When from '#lib/ui/When.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const agent = new LiveQuery([], () => dataOf(workspace.api.GET('/agents/{id}', byId(params.agentId))));
  const query = new LiveQuery(['run'], () => dataOf(workspace.api.GET('/runs/{id}', byId(params.runId))));
  let showsBriefing = $state(false);
</script>

<PageHeader
  title="Run"
  parent={{ label: agent.value?.name ?? 'Agent', href: workspace.href('agents', params.agentId) }}
/>
<Loaded {query}>
  {#snippet children(run)}
    <div class="with-rail">
      <div class="stack">
        <RunLog runId={run.id} />
        {#if agent.value && agent.value.runtime.kind !== 'builtin'}
          <Panel title="Briefing">
            {#if showsBriefing}<RunBriefing runId={run.id} />{:else}
              <button onclick={() => (showsBriefing = true)}>Show what it was told</button>
            {/if}
          </Panel>
        {/if}
      </div>
      <Panel title="Summary">
        {#snippet aside()}<Status status={run.status} />{/snippet}
        <div class="stack">
          {#if run.summary}<p class="written">{run.summary}</p>{/if}
          <dl class="facts">
            <dt>Why it woke</dt>
            <dd>{describeWakes(run)}</dd>
            {#if run.ticketId}
              <dt>Worked on</dt>
              <dd><a class="link" href={workspace.href('tickets', run.ticketId)}>Its ticket</a></dd>
            {/if}
            <dt>Started</dt>
            <dd><When at={run.startedAt} /></dd>
            {#if run.finishedAt}
              <dt>Took</dt>
              <dd>{((Date.parse(run.finishedAt) - Date.parse(run.startedAt)) / 1_000).toFixed(2)} s</dd>
            {:else}
              <dt>Deadline</dt>
              <dd><When at={run.deadlineAt} /></dd>
            {/if}
          </dl>
        </div>
      </Panel>
    </div>
  {/snippet}
</Loaded>
