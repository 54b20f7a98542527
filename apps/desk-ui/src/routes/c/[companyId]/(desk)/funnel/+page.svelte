<script lang="ts">
  import type { Funnel } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { quantity } from '#lib/format/numbers.ts';
  import FunnelSummary from '#lib/funnel/FunnelSummary.svelte';
  import { liveFunnel } from '#lib/funnel/live-funnel.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';

  const workspace = useWorkspace();
  const query = liveFunnel();
  const labels: Partial<Record<Funnel['markets'][number]['stage'], string>> = { edge: 'With edge' };
</script>

<PageHeader
  title="Why is it not trading?"
  parent={{ label: 'Markets', href: workspace.href('markets') }}
  about="How far each open market has got on the way to a fill, furthest first."
/>
<Loaded {query}>
  {#snippet children(funnel)}
    <Panel title="The whole desk"><FunnelSummary {funnel} /></Panel>
    <div class="card">
      {#if funnel.markets.length > 0}
        <Table
          items={funnel.markets}
          keyOf={({ market }) => market}
          columns={['Market', 'Stage', 'Latest reason']}
        >
          {#snippet cells(each)}
            <td><MarketLink of={each} /></td>
            <td><Status status={each.stage} label={labels[each.stage]} /></td>
            <td class="wide">{each.reason}</td>
          {/snippet}
        </Table>
      {:else}
        <Empty>No market is open.</Empty>
      {/if}
    </div>
    {#if funnel.counts.watched > funnel.markets.length}
      <p class="note">
        These are the furthest {quantity(funnel.markets.length)} of {quantity(funnel.counts.watched)}.
      </p>
    {/if}
  {/snippet}
</Loaded>
