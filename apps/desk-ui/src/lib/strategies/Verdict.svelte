<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';

  let { name }: { name: string } = $props();

  const { api } = useWorkspace();
  const query = new LiveQuery(
    ['strategy'],
    () => dataOf(api.GET('/strategies/{name}/scorecard', { params: { path: { name } } })),
    { key: () => name, restMs: 10_000 },
  );
</script>

<Loaded {query}>
  {#snippet children({ verdict })}<Notice tone={verdict.edge ? 'good' : 'neutral'}>
      {verdict.sentence}
    </Notice>{/snippet}
</Loaded>
