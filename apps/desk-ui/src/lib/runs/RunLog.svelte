<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { timeOfDay } from '../format/time.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';

  let { runId }: { runId: string } = $props();

  const { api } = useWorkspace();
  const log = new LivePages(
    ['run'],
    (query) => dataOf(api.GET('/runs/{id}/log', { params: { path: { id: runId }, query } })),
    { size: 200 },
  );
</script>

<Panel title="Log" flush>
  <Paged pages={log} empty="It has written nothing.">
    {#snippet children(lines)}
      <ol>
        {#each lines.toReversed() as { line, at, stream, text } (line)}
          <li>
            <time class="muted figure" datetime={at}>{timeOfDay(at)}</time><span class={stream}>{text}</span>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Paged>
</Panel>

<style>
  ol {
    padding: 12px 16px;
    font: var(--small) / 1.65 var(--mono);
  }
  li {
    display: flex;
    gap: 14px;
  }
  span {
    white-space: pre-wrap;
  }
  .err {
    color: var(--bad);
  }
</style>
