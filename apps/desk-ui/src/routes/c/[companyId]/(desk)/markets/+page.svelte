<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { Market } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents } from '#lib/format/numbers.ts';
  import { dayAndMinute } from '#lib/format/time.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import MarketStatus from '#lib/markets/MarketStatus.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Table from '#lib/ui/Table.svelte';

  const workspace = useWorkspace();
  let status = $state<Market['status'] | ''>('open');
  let search = $state('');
  const markets = new LivePages(
    ['market'],
    (paging) =>
      dataOf(
        workspace.api.GET('/markets', {
          params: { query: { ...paging, status: status || undefined, search } },
        }),
      ),
    { key: () => [status, search] },
  );
</script>

<PageHeader title="Markets" about="Prices are for YES. A contract pays $1 if its outcome happens.">
  <a class="link" href={workspace.href('funnel')}>Why is it not trading?</a>
  <input type="search" aria-label="Search" placeholder="Search markets" maxlength="200" bind:value={search} />
  <select aria-label="Status" bind:value={status}>
    <option value="">Any status</option>
    {#each ['open', 'paused', 'closed', 'settled'] as each (each)}<option value={each}>
        {labelOf(each)}
      </option>{/each}
  </select>
</PageHeader>
<div class="card">
  <Paged
    pages={markets}
    empty={search.trim()
      ? 'No market matches. Try fewer words, or another status.'
      : status
        ? `No market is ${status}. Choose another status to see the rest.`
        : 'The feed has listed no market yet.'}
  >
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Market', 'Venue', '#Bid', '#Ask', '#Closes', 'Status']}
      >
        {#snippet cells(market)}
          <td><a href={workspace.href('markets', market.id)}>{market.title}</a></td>
          <td class="muted">{labelOf(market.venue)}</td>
          <td>{market.bid ? cents(market.bid) : '–'}</td>
          <td>{market.ask ? cents(market.ask) : '–'}</td>
          <td class="muted">{market.closeAt ? dayAndMinute(market.closeAt) : '–'}</td>
          <td><MarketStatus {market} /></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
