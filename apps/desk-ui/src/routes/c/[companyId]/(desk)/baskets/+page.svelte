<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import LegList from '#lib/baskets/LegList.svelte';
  import { describeDenials } from '#lib/baskets/terms.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { cents, quantity } from '#lib/format/numbers.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import Badge from '#lib/ui/Badge.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Status from '#lib/ui/Status.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const pageSize = { size: 20 };
  const baskets = new LivePages(
    ['basket'],
    (query) => dataOf(api.GET('/baskets', { params: { query } })),
    pageSize,
  );
  const ideas = new LivePages(
    ['basket'],
    (query) => dataOf(api.GET('/basket-ideas', { params: { query } })),
    pageSize,
  );
</script>

<PageHeader
  title="Baskets"
  about="Purchases that only make sense together. The desk buys the thinnest leg first, then hedges it or sells it back."
/>

<Panel title="Proposed" flush>
  <Paged pages={baskets} empty="Nobody has proposed a basket yet.">
    {#snippet children(items)}
      <Table {items} keyOf={({ id }) => id} columns={['Legs', 'Status', '#Hedged', 'By', '#Time', '']}>
        {#snippet cells(basket)}
          <td><LegList legs={basket.legs} /></td>
          <td class="wide">
            <Status status={basket.status} />
            <p class="note">{basket.alert ?? basket.statusReason ?? describeDenials(basket)}</p>
          </td>
          <td>{quantity(basket.hedged)} of {quantity(basket.size)}</td>
          <td class="muted">{basket.strategy ?? basket.author.name}</td>
          <td class="muted"><When at={basket.verdicts[0]?.at ?? basket.createdAt} /></td>
          <td><a class="link" href={workspace.href('baskets', basket.id)}>Details</a></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>

<Panel title="Ideas" flush>
  {#snippet aside()}<span class="note">The Trader sizes those of strategies with capital.</span>{/snippet}
  <Paged pages={ideas} empty="No strategy has found a basket yet.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Legs', 'Strategy', '#Cost with fees', '#Pays', '#Time']}
      >
        {#snippet cells(idea)}
          <td>
            <LegList legs={idea.legs} />
            <p class="note written">{idea.reason}</p>
          </td>
          <td>
            <a href={workspace.href('strategies', idea.strategy)}>{idea.strategy}</a>
            {#if idea.shadow}<Badge>Shadow</Badge>{/if}
          </td>
          <td>{idea.cost === null ? '–' : cents(idea.cost)}</td>
          <td>{cents(idea.payout)}</td>
          <td class="muted"><When at={idea.at} /></td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>
