<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactDollars } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import Spend from './Spend.svelte';

  let { agent }: { agent: Agent } = $props();

  const { api } = useWorkspace();
  const costs = new LivePages(
    ['cost'],
    (paging) => dataOf(api.GET('/costs', { params: { query: { ...paging, agentId: agent.id } } })),
    { size: 8 },
  );
</script>

<Panel title="Costs" flush>
  <div class="spend"><Spend {agent} /></div>
  <Paged pages={costs} empty="No costs have been booked.">
    {#snippet children(items)}
      <ul class="divided">
        {#each items as { id, description, createdAt, amount } (id)}
          <li class="spread">
            <span>{description} <span class="note"><When at={createdAt} relative /></span></span>
            <span class="figure">{exactDollars(amount)}</span>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>

<style>
  .spend {
    padding: 12px 16px 14px;
    border-bottom: 1px solid var(--line);
  }
</style>
