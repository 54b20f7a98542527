<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { labelOf } from '../format/words.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';

  const workspace = useWorkspace();
  const query = new LiveQuery(
    ['desk', 'venue', 'feed', 'odds'],
    () => dataOf(workspace.api.GET('/desk/health')),
    { restMs: 3_000 },
  );
</script>

<Panel title="Feeds" flush>
  <Loaded {query}>
    {#snippet children({ feeds })}
      <ul class="divided">
        {#each feeds as { name, isDown, detail }, index (index)}
          <li class="spread">
            <p>{name} <span class="note">{labelOf(detail)}</span></p>
            {#if workspace.connection.lostAt}<Badge>Unknown</Badge>{:else}<Badge
                tone={isDown ? 'bad' : 'good'}
              >
                {isDown ? 'Down' : 'OK'}
              </Badge>{/if}
          </li>
        {:else}
          <li class="muted">Every venue is switched off.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Panel>
