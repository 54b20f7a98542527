<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, percent } from '../format/numbers.ts';
  import { labelOf } from '../format/words.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { market }: { market: string } = $props();

  const { api } = useWorkspace();
  const signals = new LivePages(
    ['signal'],
    (paging) => dataOf(api.GET('/signals', { params: { query: { ...paging, market } } })),
    { size: 5 },
  );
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

<Panel title="Signals" flush>
  <Paged pages={signals} empty="Research has raised no signal here.">
    {#snippet children(items)}
      <ol class="divided">
        {#each items as { id, kind, direction, at, summary } (id)}
          {@render view(
            labelOf(kind) + (direction === 'none' ? '' : `, favours ${direction.toUpperCase()}`),
            at,
            summary,
          )}
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>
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
