<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import CompanyOverview from '#lib/overview/CompanyOverview.svelte';
  import DeskOverview from '#lib/overview/DeskOverview.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const workspace = useWorkspace();
</script>

<PageHeader title={workspace.company.name} about={workspace.company.mission} />
{#if workspace.desk}<DeskOverview desk={workspace.desk} />{:else}<CompanyOverview />{/if}
