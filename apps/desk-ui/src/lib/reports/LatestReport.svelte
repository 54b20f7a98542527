<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import Profit from '../ui/Profit.svelte';
  import When from '../ui/When.svelte';

  const workspace = useWorkspace();
  const reports = new LiveQuery(['report'], () =>
    dataOf(workspace.api.GET('/reports', { params: { query: { limit: 1 } } })),
  );
</script>

<Panel title="Latest report">
  {#snippet aside()}<a class="link" href={workspace.href('reports')}>All reports</a>{/snippet}
  <Loaded query={reports}>
    {#snippet children({ items: [report] })}
      {#if report}
        <div class="stack tight">
          <p class="note">
            {report.author.name}, <When at={report.createdAt} relative /> · equity {dollars(
              report.figures.equity,
            )}
            · profit <Profit amount={report.figures.profit} />
          </p>
          <p class="written">{report.commentary}</p>
        </div>
      {:else}
        <p class="muted">
          No report yet. The CEO writes one each day, or when you wake it from the
          <a class="link" href={workspace.href('agents')}>org chart</a>.
        </p>
      {/if}
    {/snippet}
  </Loaded>
</Panel>
