<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { dollars } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import LimitMeters from '#lib/risk/LimitMeters.svelte';
  import PausedMarkets from '#lib/risk/PausedMarkets.svelte';
  import RiskFigures from '#lib/risk/RiskFigures.svelte';
  import StrategiesPanel from '#lib/risk/StrategiesPanel.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Table from '#lib/ui/Table.svelte';

  const workspace = useWorkspace();
  const desk = $derived(workspace.desk!);
  const query = new LiveQuery(
    ['portfolio', 'proposal', 'order', 'desk', 'venue'],
    () => dataOf(workspace.api.GET('/risk')),
    { restMs: 2_000 },
  );
</script>

<PageHeader
  title="Risk"
  about="What the desk can lose. Open orders and waiting requests count as filled where that is worse."
/>
<Loaded {query}>
  {#snippet children(report)}
    {#each report.alerts as { title, detail }, index (index)}
      <Notice tone="warn"><strong>{title}.</strong> <span class="written">{detail}</span></Notice>
    {/each}
    <RiskFigures {report} />
    <div class="with-rail">
      <div class="stack">
        <Panel title="By venue" flush>
          <Table
            items={report.venues}
            keyOf={({ venue }) => venue}
            columns={['Venue', '#Exposure', '#Free cash']}
          >
            {#snippet cells({ venue, exposure, freeCash })}
              <td>{labelOf(venue)}</td>
              <td>{dollars(exposure)}</td>
              <td>{dollars(freeCash)}</td>
            {/snippet}
          </Table>
        </Panel>
        <LimitMeters {desk} uses={report.limits} />
      </div>
      <div class="stack">
        <StrategiesPanel {desk} />
        <PausedMarkets markets={desk.paused.markets} />
        <Panel title="Locked until markets close">
          {#if report.locked.length > 0}
            <dl class="facts">
              {#each report.locked as { until, cost } (until)}
                <dt>{labelOf(until)}</dt>
                <dd class="figure">{dollars(cost)}</dd>
              {/each}
            </dl>
          {:else}
            <p class="muted">The desk holds no positions.</p>
          {/if}
        </Panel>
      </div>
    </div>
  {/snippet}
</Loaded>
