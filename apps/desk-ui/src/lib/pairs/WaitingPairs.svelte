<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import PairBadges from './PairBadges.svelte';

  const SHOWN_MAX = 5;

  const workspace = useWorkspace();
  const waiting = new LiveQuery(
    ['pair'],
    async () => {
      const pages = (['suspended', 'proposed'] as const).map((status) =>
        dataOf(workspace.api.GET('/pairs', { params: { query: { status, limit: SHOWN_MAX } } })),
      );
      return (await Promise.all(pages)).flatMap(({ items }) => items);
    },
    { restMs: 3_000 },
  );
</script>

{#if waiting.failure || waiting.value?.length}
  <Panel title="Pairs to confirm" flush>
    {#snippet aside()}<a class="link" href={workspace.href('pairs')}>All pairs</a>{/snippet}
    <Loaded query={waiting}>
      {#snippet children(pairs)}
        <ul class="divided">
          {#each pairs as pair (pair.id)}
            <li class="stack tight">
              <div class="spread">
                <div class="row"><PairBadges {pair} /></div>
                <a class="link figure" href={workspace.href('pairs', pair.id)}>Review</a>
              </div>
              <p>{pair.kalshi.title} <span class="muted">and</span> {pair.polymarket.title}</p>
            </li>
          {/each}
        </ul>
      {/snippet}
    </Loaded>
  </Panel>
{/if}
