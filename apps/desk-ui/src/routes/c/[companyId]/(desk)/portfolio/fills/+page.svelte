<script lang="ts">
  import { page } from '$app/state';
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents, dollars } from '#lib/format/numbers.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import { contracts } from '#lib/orders/terms.ts';
  import ListTools from '#lib/portfolio/ListTools.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const unbooked = {
    provisional: 'Matched, but not in the ledger until the venue confirms it.',
    voided: 'The trade failed at the venue, and was never in the ledger.',
  };

  const workspace = useWorkspace();
  const market = $derived(page.url.searchParams.get('market') ?? undefined);
  const pages = new LivePages(
    ['fill'],
    (paging) => dataOf(workspace.api.GET('/fills', { params: { query: { ...paging, market } } })),
    { key: () => market },
  );
</script>

<ListTools sheet="fills" {market} />
<div class="card">
  <Paged {pages} empty="No order has filled yet.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Market', 'Trade', '#Price', '#Fee', 'Liquidity', '#Time', '']}
      >
        {#snippet cells(fill)}
          <td>
            <MarketLink of={fill} />
            {#if fill.status !== 'confirmed'}<Status status={fill.status} />{/if}
            {#if fill.orderId === null}<p class="note">By hand at the venue</p>{/if}
            {#if fill.status !== 'confirmed'}<p class="note">{unbooked[fill.status]}</p>{/if}
          </td>
          <td class="figure">{labelOf(fill.side)} {contracts(fill)}</td>
          <td>{cents(fill.price)}</td>
          <td>{dollars(fill.fee)}</td>
          <td class="muted">{labelOf(fill.liquidity)}</td>
          <td class="muted"><When at={fill.at} /></td>
          <td>
            {#if fill.orderId}<a class="link" href={workspace.href('replay', 'fill', fill.id)}>Replay</a>{/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
