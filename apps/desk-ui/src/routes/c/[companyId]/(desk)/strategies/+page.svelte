<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { percent, roundDollars } from '#lib/format/numbers.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import AddDialog from '#lib/strategies/AddDialog.svelte';
  import SeriesPanel from '#lib/strategies/SeriesPanel.svelte';
  import { kindLabels } from '#lib/strategies/strategies.ts';
  import StrategyStatus from '#lib/strategies/StrategyStatus.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pages = new LivePages(
    ['strategy', 'desk', 'forecast'],
    (query) => dataOf(workspace.api.GET('/strategies', { params: { query } })),
    { restMs: 1_000 },
  );
  let isAdding = $state(false);
</script>

<PageHeader
  title="Strategies"
  about="A strategy forecasts in shadow, where it is scored and never traded, until a person gives it capital."
>
  {#if workspace.can('forecast')}<button class="primary" onclick={() => (isAdding = true)}>
      Add a strategy
    </button>{/if}
</PageHeader>
<div class="card">
  <Paged {pages} empty="The desk has no strategy.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ name }) => name}
        columns={['Strategy', 'Status', '#Capital', '#Weight', '#Last forecast']}
      >
        {#snippet cells({ name, kind, version, status, fault, capital, weight, lastForecastAt })}
          <td>
            <a class="link" href={workspace.href('strategies', name)}><strong>{name}</strong></a>
            <p class="note">{kindLabels[kind]}, version {version}</p>
            {#if fault}<p class="written">{fault}</p>{/if}
          </td>
          <td><StrategyStatus {status} /></td>
          <td>{Number(capital) > 0 ? roundDollars(capital) : 'None'}</td>
          <td>{percent(weight)}</td>
          <td class="muted">
            {#if lastForecastAt}<When at={lastForecastAt} />{:else}None{/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</div>
<SeriesPanel />
{#if isAdding}
  <AddDialog
    taken={pages.query.value?.items.map(({ name }) => name) ?? []}
    onclose={() => (isAdding = false)}
  />
{/if}
