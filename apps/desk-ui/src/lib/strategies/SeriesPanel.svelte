<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Table from '../ui/Table.svelte';
  import When from '../ui/When.svelte';
  import { byName } from './strategies.ts';

  const workspace = useWorkspace();
  const pages = new LivePages(['series'], (query) =>
    dataOf(workspace.api.GET('/series', { params: { query } })),
  );
  let removing = $state<string>();
</script>

<Panel title="Your own series" flush>
  <Paged
    {pages}
    empty="Strategies can read your own data, such as weather forecasts. Send a CSV with vigil strategy series."
  >
    {#snippet children(items)}
      <Table {items} keyOf={({ name }) => name} columns={['Series', '#Points', '#First', '#Last', '']}>
        {#snippet cells({ name, points, firstAt, lastAt })}
          <td><strong>{name}</strong></td>
          <td>{quantity(points)}</td>
          <td class="muted"><When at={firstAt} /></td>
          <td class="muted"><When at={lastAt} /></td>
          <td>
            {#if workspace.can('forecast')}<button onclick={() => (removing = name)}>Remove</button>{/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>
{#if removing !== undefined}
  <FormDialog
    title="Remove {removing}?"
    action="Remove"
    submit={() => dataOf(workspace.api.DELETE('/series/{name}', byName(removing!)))}
    onclose={() => (removing = undefined)}
  >
    <p>All its points go, and strategies no longer see it.</p>
  </FormDialog>
{/if}
