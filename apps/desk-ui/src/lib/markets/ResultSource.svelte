<script lang="ts">
  import type { Market } from '../api/types.ts';
  import Badge from '../ui/Badge.svelte';

  let { source }: { source: Market['resultSource'] | undefined } = $props();
</script>

{#if source && source !== 'official'}
  <Badge title="This is not a venue's official result.">{source} result</Badge>
{/if}
