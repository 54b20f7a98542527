<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import FeedDialog from './FeedDialog.svelte';
  import FeedRow from './FeedRow.svelte';
  import { mayChooseFeeds } from './feeds.ts';
  import SearchDialog from './SearchDialog.svelte';

  const workspace = useWorkspace();
  const all = new LiveQuery(['feed', 'venue'], async () => (await dataOf(workspace.api.GET('/feeds'))).items);
  const feeds = $derived(all.value?.filter((feed) => !feed.search) ?? []);
  const search = $derived(all.value?.find((feed) => feed.search));
  const waiting = $derived(feeds.find((feed) => feed.waiting)?.waiting);
  let asked = $state<'feed' | 'search'>();
</script>

<Panel title="Feeds" flush>
  {#snippet aside()}
    {#if mayChooseFeeds(workspace)}<button onclick={() => (asked = 'feed')}>Add feed</button>{/if}
  {/snippet}
  <Loaded query={all}>
    {#if feeds.length === 0}<Empty>The desk has no feed.</Empty>{/if}
    <div class="divided">
      {#if waiting}<p class="muted">{waiting}</p>{/if}
      {#each feeds as feed (feed.id)}<FeedRow {feed} />{/each}
    </div>
  </Loaded>
</Panel>

<Panel title="Search">
  {#snippet aside()}
    {#if workspace.can('manage') && all.value}
      <button onclick={() => (asked = 'search')}>{search ? 'Change' : 'Set up'}</button>
    {/if}
  {/snippet}
  {#if search?.search}
    {const { queries, requestsPerDay } = $derived(search.search)}
    <div class="stack">
      <p class="muted">
        {search.waiting}
        Up to {requestsPerDay} requests a day, for the open markets{queries.length > 0
          ? ` and for: ${queries.join('; ')}`
          : ''}.
      </p>
      <FeedRow feed={search} />
    </div>
  {:else}
    <p class="muted">With a NewsAPI key, Research also searches the news for the desk's markets.</p>
  {/if}
</Panel>

{#if asked === 'feed'}
  <FeedDialog onclose={() => (asked = undefined)} />
{:else if asked === 'search'}
  <SearchDialog editing={search} onclose={() => (asked = undefined)} />
{/if}
