<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { percent, quantity } from '#lib/format/numbers.ts';
  import { dayAndMinute } from '#lib/format/time.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Depth from '#lib/markets/Depth.svelte';
  import MarketFills from '#lib/markets/MarketFills.svelte';
  import MarketStatus from '#lib/markets/MarketStatus.svelte';
  import PricePanel from '#lib/markets/PricePanel.svelte';
  import Views from '#lib/markets/Views.svelte';
  import OrderForm from '#lib/orders/OrderForm.svelte';
  import PauseButton from '#lib/risk/PauseButton.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(['market'], () =>
    dataOf(workspace.api.GET('/markets/{id}', byId(params.marketId))),
  );
  const isPaused = $derived(workspace.desk!.paused.markets.includes(params.marketId));
</script>

<Loaded {query}>
  {#snippet children(market)}
    <PageHeader title={market.title} parent={{ label: 'Markets', href: workspace.href('markets') }}>
      {#snippet about()}
        <MarketStatus {market} />
        {labelOf(market.venue)}{market.closeAt ? ` · trading ends ${dayAndMinute(market.closeAt)} UTC` : ''}
      {/snippet}
      {#if isPaused || market.status !== 'settled'}<PauseButton of={{ market: market.id }} {isPaused} />{/if}
    </PageHeader>
    <div class="with-rail">
      <div class="stack">
        <PricePanel {market} />
        <Panel title="Rules">
          <div class="stack tight">
            <p class="written">{market.rules ?? 'The feed gave no rules for this market.'}</p>
            <p class="note">
              {market.id} · taker fee rate {percent(market.fees.takerRate)} · smallest order {quantity(
                market.minSize,
              )}
            </p>
          </div>
        </Panel>
        <MarketFills market={market.id} />
        <Views market={market.id} />
      </div>
      <div class="stack">
        <Panel title="Order book">
          {#if market.bookFault}
            <Notice tone="warn">The book is unknown: {market.bookFault}.</Notice>
          {:else}
            <Depth depth={market.depth} />
          {/if}
        </Panel>
        {#if workspace.can('trade')}<Panel title="New order"><OrderForm {market} /></Panel>{/if}
      </div>
    </div>
  {/snippet}
</Loaded>
