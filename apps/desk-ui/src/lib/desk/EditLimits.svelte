<script lang="ts">
  import type { Desk } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import LimitsDialog from './LimitsDialog.svelte';

  let { desk }: { desk: Desk } = $props();

  const workspace = useWorkspace();
  let isEditing = $state(false);
</script>

{#if workspace.can('trade')}<button onclick={() => (isEditing = true)}>Edit limits</button>{/if}
{#if isEditing}<LimitsDialog {desk} onclose={() => (isEditing = false)} />{/if}
