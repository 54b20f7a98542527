<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import Entries from '#lib/audit/Entries.svelte';
  import { pageOfEntry } from '#lib/audit/pages.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const agent = new LiveQuery([], () => dataOf(workspace.api.GET('/agents/{id}', byId(params.agentId))));
  let showsRuns = $state(false);
  const filter = $derived({
    agentId: params.agentId,
    runs: showsRuns ? ('show' as const) : ('hide' as const),
  });
</script>

<PageHeader
  title="Whole history"
  parent={{ label: agent.value?.name ?? 'Agent', href: workspace.href('agents', params.agentId) }}
  about="All that it did and all that was done to it, latest first. Open a step to reach its run or its decision."
/>
<Entries
  {filter}
  read={(paging) => dataOf(workspace.api.GET('/audit', { params: { query: { ...paging, ...filter } } }))}
  pageOf={(entry) => pageOfEntry(workspace, entry)}
>
  {#snippet aside()}<label class="row muted">
      <input type="checkbox" bind:checked={showsRuns} /> Show runs
    </label>{/snippet}
</Entries>
