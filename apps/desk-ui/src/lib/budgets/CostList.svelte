<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { exactDollars, quantity } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Paged from '../ui/Paged.svelte';
  import When from '../ui/When.svelte';
  import type { Cost } from './budgets.ts';

  interface Props {
    /** Left out, it lists the whole company's. */
    agentId?: string;
    nameOf?: (agentId: string) => string | undefined;
  }
  let { agentId, nameOf }: Props = $props();

  const { api } = useWorkspace();
  const costs = new LivePages(
    ['cost'],
    (paging) => dataOf(api.GET('/costs', { params: { query: { ...paging, agentId } } })),
    { size: 8 },
  );

  const joined = (...parts: unknown[]): string => parts.filter(Boolean).join(' · ');

  function describeTokens({ tokens, usage }: Cost): string {
    return `${quantity(tokens)} tokens${usage?.cacheRead ? `, ${quantity(usage.cacheRead)} from the cache` : ''}`;
  }
</script>

<Paged pages={costs} empty="No costs have been booked.">
  {#snippet children(items)}
    <ul class="divided">
      {#each items as cost (cost.id)}
        <li>
          <div class="spread">
            <span>{joined(nameOf?.(cost.agentId), cost.model, cost.description) || 'Reported cost'}</span>
            <span class="figure">
              {#if cost.estimated}<Badge tone="warn" title="The most that the call can have cost">
                  At most
                </Badge>{/if}
              {exactDollars(cost.amount)}
            </span>
          </div>
          <p class="note">
            <When at={cost.createdAt} relative />{cost.tokens > 0 ? ` · ${describeTokens(cost)}` : ''}
          </p>
        </li>
      {/each}
    </ul>
  {/snippet}
</Paged>
