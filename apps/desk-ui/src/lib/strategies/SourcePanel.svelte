<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { name, version }: { name: string; version: string } = $props();

  const { api } = useWorkspace();
  const query = new LiveQuery(
    [],
    () => dataOf(api.GET('/strategies/{name}/versions/{version}', { params: { path: { name, version } } })),
    { key: () => [name, version] },
  );
</script>

<Panel title="Source">
  <Loaded {query}>
    {#snippet children({ source, author, createdAt })}
      <div class="stack tight">
        <p class="note">Added by {author.name}, <When at={createdAt} /></p>
        <pre>{source}</pre>
      </div>
    {/snippet}
  </Loaded>
</Panel>
