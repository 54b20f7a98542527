<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, percent } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import SignalsPanel from '../research/SignalsPanel.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { market }: { market: string } = $props();

  const { api } = useWorkspace();
  const forecasts = new LivePages(
    ['forecast'],
    (paging) => dataOf(api.GET('/forecasts', { params: { query: { ...paging, market } } })),
    { size: 5 },
  );
</script>

{#snippet view(headline: string, at: string, words: string)}
  <li>
    <p class="spread"><strong>{headline}</strong><span class="note"><When {at} /></span></p>
    <p class="muted written">{words}</p>
  </li>
{/snippet}

<SignalsPanel {market} />
<Panel title="Forecasts" flush>
  <Paged pages={forecasts} empty="No strategy has an opinion of this market.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as { id, probability, mid, strategy, at, reason } (id)}
          {@render view(
            `${strategy}: ${percent(probability)} YES${mid ? ` against ${cents(mid)}` : ''}`,
            at,
            reason,
          )}
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
