<script lang="ts">
  import { byId, dataOf } from '#lib/api/client.ts';
  import ApprovalCard from '#lib/approvals/ApprovalCard.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const request = new LiveQuery(['approval'], () =>
    dataOf(workspace.api.GET('/approvals/{id}', byId(params.approvalId))),
  );
</script>

<PageHeader title="Request" parent={{ label: 'Inbox', href: workspace.href('inbox') }} />
<Loaded query={request}>
  {#snippet children(approval)}<ApprovalCard {approval} />{/snippet}
</Loaded>
