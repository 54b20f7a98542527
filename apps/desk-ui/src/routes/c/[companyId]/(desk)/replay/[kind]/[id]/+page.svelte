<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import Timeline from '#lib/hindsight/Timeline.svelte';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import MarketLink from '#lib/markets/MarketLink.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(['proposal', 'approval', 'order', 'fill', 'settlement'], () =>
    dataOf(
      workspace.api.GET(
        params.kind === 'fill' ? '/fills/{id}/replay' : '/proposals/{id}/replay',
        byId(params.id),
      ),
    ),
  );
</script>

<PageHeader title="Decision replay" parent={{ label: 'Fills', href: workspace.href('portfolio', 'fills') }}>
  {#snippet about()}
    {#if query.value}<MarketLink of={query.value.proposal} /> · latest step first, each as it was recorded{/if}
  {/snippet}
</PageHeader>
<Loaded {query}>
  {#snippet children(replay)}<Timeline {replay} />{/snippet}
</Loaded>
