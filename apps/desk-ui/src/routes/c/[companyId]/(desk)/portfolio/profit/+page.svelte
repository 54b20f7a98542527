<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { Schemas } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { dollars, signedDollars } from '#lib/format/numbers.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import ListTools from '#lib/portfolio/ListTools.svelte';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Profit from '#lib/ui/Profit.svelte';
  import Table from '#lib/ui/Table.svelte';

  type Row = Schemas['RealisedProfit'];

  const { api } = useWorkspace();
  const query = new LiveQuery(['fill', 'settlement', 'bet'], () => dataOf(api.GET('/portfolio/profit')), {
    restMs: 5_000,
  });

  const nameOf = ({ strategy }: Row): string => strategy ?? 'No strategy';
  const totalsBy = (rows: Row[], keyOf: (row: Row) => string): [string, number][] =>
    [...Map.groupBy(rows, keyOf)].map(([key, own]) => [
      key,
      own.reduce((sum, { profit }) => sum + Number(profit), 0),
    ]);
</script>

{#snippet totals(title: string, lines: [string, number][])}
  <Panel {title}>
    <dl class="facts">
      {#each lines as [label, amount] (label)}<dt>{label}</dt>
        <dd><Profit {amount} /></dd>{/each}
    </dl>
  </Panel>
{/snippet}

<ListTools sheet="profit" />
<Loaded {query}>
  {#snippet children({ rows })}
    {#if rows.length > 0}
      <div class="with-rail">
        <div class="stack tight">
          <div class="card">
            <Table
              items={rows}
              keyOf={(row) => `${row.month} ${row.strategy}`}
              columns={['Strategy', 'Month', '#Realised', '#Fees', '#After fees']}
            >
              {#snippet cells(row)}
                <td>{nameOf(row)}</td>
                <td class="muted figure">{row.month}</td>
                <td>{signedDollars(row.realised)}</td>
                <td>{dollars(row.fees)}</td>
                <td><Profit amount={row.profit} /></td>
              {/snippet}
            </Table>
          </div>
          <p class="note">
            A result belongs to the strategies that opened the position, and a fee to the month in which it
            was paid.
          </p>
        </div>
        <div class="stack">
          {@render totals('By strategy', totalsBy(rows, nameOf))}
          {@render totals(
            'By month',
            totalsBy(rows, ({ month }) => month),
          )}
        </div>
      </div>
    {:else}
      <div class="card"><Empty>Nothing has been realised yet.</Empty></div>
    {/if}
  {/snippet}
</Loaded>
