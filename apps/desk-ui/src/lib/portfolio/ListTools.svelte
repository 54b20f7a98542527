<script lang="ts">
  import { page } from '$app/state';
  import { companyUrl } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import MarketName from '../markets/MarketName.svelte';

  let { sheet, market }: { sheet: string; market?: string | undefined } = $props();

  const workspace = useWorkspace();
</script>

<div class="spread">
  <p class="muted">
    {#if market}Only in <MarketName {market} />. <a class="link" href={page.url.pathname}>Show all</a>{/if}
  </p>
  <a class="link figure" href="{companyUrl(workspace.id)}/csv/{sheet}" download>Export all as CSV</a>
</div>
