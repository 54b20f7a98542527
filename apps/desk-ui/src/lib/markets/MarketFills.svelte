<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import { contracts } from '../orders/terms.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Status from '../ui/Status.svelte';
  import When from '../ui/When.svelte';

  let { market }: { market: string } = $props();

  const workspace = useWorkspace();
  const fills = new LivePages(
    ['fill'],
    (paging) => dataOf(workspace.api.GET('/fills', { params: { query: { ...paging, market } } })),
    { size: 5 },
  );
</script>

<Panel title="Our fills" flush>
  <Paged pages={fills} empty="The desk has not traded this market.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as fill (fill.id)}
          <li class="spread">
            <p>
              {labelOf(fill.side)}
              {contracts(fill)} at {cents(fill.price)} <span class="note"><When at={fill.at} /></span>
              {#if fill.status !== 'confirmed'}<Status status={fill.status} />{/if}
            </p>
            {#if fill.orderId}<a class="link figure" href={workspace.href('replay', 'fill', fill.id)}>
                Replay
              </a>{/if}
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
