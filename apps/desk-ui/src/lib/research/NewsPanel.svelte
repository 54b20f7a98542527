<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import SourceLink from './SourceLink.svelte';

  const workspace = useWorkspace();
  let only = $state<'linked'>();
  const news = new LivePages(
    ['news'],
    (paging) => dataOf(workspace.api.GET('/news', { params: { query: { ...paging, only } } })),
    { size: 15, key: () => only },
  );
</script>

<Panel title="News" flush>
  {#snippet aside()}
    <select aria-label="Show" bind:value={only}>
      <option value={undefined}>All items</option>
      <option value="linked">About a market</option>
    </select>
  {/snippet}
  <Paged pages={news} empty={only ? "No item is about one of the desk's markets." : 'No news has come yet.'}>
    {#snippet children(items)}
      <ol class="divided">
        {#each items as { id, headline, summary, url, source, at, publishedAt, sentiment, markets, marketTitles } (id)}
          <li class="stack tight">
            <p><strong><SourceLink {url} text={headline} /></strong></p>
            {#if summary}<p class="muted written summary">{summary}</p>{/if}
            <p class="row note">
              <span>{source} · <When at={publishedAt ?? at} relative={publishedAt !== null} /></span>
              {#if sentiment !== 0}<Badge tone={sentiment > 0 ? 'good' : 'bad'}>
                  Sentiment {sentiment > 0 ? '+' : '−'}{Math.abs(sentiment)}
                </Badge>{/if}
            </p>
            {#if markets.length > 0}
              <ul class="row note markets" aria-label="Linked markets">
                {#each markets as market, index (market)}
                  <li><a class="link" href={workspace.href('markets', market)}>{marketTitles[index]}</a></li>
                {/each}
              </ul>
            {/if}
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>

<style>
  .summary {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .markets {
    column-gap: 16px;
  }
</style>
