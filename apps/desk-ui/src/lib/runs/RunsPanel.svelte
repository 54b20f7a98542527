<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Status from '../ui/Status.svelte';
  import When from '../ui/When.svelte';
  import { describeWakes } from './wakes.ts';

  let { agentId }: { agentId: string } = $props();

  const workspace = useWorkspace();
  const runs = new LivePages(
    ['run'],
    (paging) => dataOf(workspace.api.GET('/runs', { params: { query: { ...paging, agentId } } })),
    { size: 12, restMs: 1_000 },
  );
</script>

<Panel title="Runs" flush>
  <Paged pages={runs} empty="It has not run yet.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as run (run.id)}
          <li class="spread">
            <div>
              <a href={workspace.href('agents', agentId, 'runs', run.id)}>{run.summary || 'Open the log'}</a>
              <p class="note">{describeWakes(run)} · <When at={run.startedAt} relative /></p>
            </div>
            <Status status={run.status} />
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>

<style>
  a {
    display: block;
    max-height: 3lh;
    overflow: hidden;
  }
</style>
