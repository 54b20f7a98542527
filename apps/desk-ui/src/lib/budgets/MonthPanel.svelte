<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { quantity } from '../format/numbers.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import Table from '../ui/Table.svelte';
  import { smallDollars } from './amounts.ts';
  import DailySpend from './DailySpend.svelte';

  const { api } = useWorkspace();
  const summary = new LiveQuery(['cost'], () => dataOf(api.GET('/costs/summary')), { restMs: 2_000 });
</script>

<Panel title="This month" flush>
  <Loaded query={summary}>
    {#snippet children({ days, models })}
      {#if days.length === 0}
        <Empty>Nothing has been spent this month.</Empty>
      {:else}
        <div class="days"><DailySpend {days} /></div>
        <Table
          items={models}
          keyOf={({ provider, model }) => `${provider}/${model}`}
          columns={['Model', '#Calls', '#Tokens', '#Cost']}
        >
          {#snippet cells({ provider, model, count, tokens, amount, estimated })}
            <td>{model ?? 'Reported costs'} <span class="note">{provider}</span></td>
            <td>{quantity(count)}</td>
            <td>{quantity(tokens)}</td>
            <td>
              {smallDollars(amount)}
              {#if Number(estimated) > 0}<p class="note">{smallDollars(estimated)} estimated</p>{/if}
            </td>
          {/snippet}
        </Table>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

<style>
  .days {
    padding: 14px 16px;
    border-bottom: 1px solid var(--line);
  }
</style>
