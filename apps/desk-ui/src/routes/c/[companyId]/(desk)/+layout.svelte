<script lang="ts">
  import { useWorkspace } from '#lib/company/workspace.ts';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import type { LayoutProps } from './$types';

  let { children }: LayoutProps = $props();

  const workspace = useWorkspace();
</script>

{#if workspace.desk}
  {@render children()}
{:else}
  <PageHeader
    title="No trading desk"
    about="This company does not trade, so it has no markets, orders or reports."
  />
{/if}
