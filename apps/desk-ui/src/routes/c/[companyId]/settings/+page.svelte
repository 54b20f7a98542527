<script lang="ts">
  import ProvidersPanel from '#lib/budgets/ProvidersPanel.svelte';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import LimitSettings from '#lib/desk/LimitSettings.svelte';
  import ExportPanel from '#lib/templates/ExportPanel.svelte';
  import LocalCodePanel from '#lib/workspaces/LocalCodePanel.svelte';

  const workspace = useWorkspace();
</script>

<div class="with-rail">
  <div class="stack">
    {#if workspace.desk}<LimitSettings desk={workspace.desk} />{/if}
    <ProvidersPanel />
  </div>
  <div class="stack"><LocalCodePanel /><ExportPanel /></div>
</div>
