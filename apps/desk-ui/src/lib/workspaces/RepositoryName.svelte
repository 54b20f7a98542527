<script lang="ts">
  import type { Schemas } from '../api/types.ts';

  let { repository }: { repository: Schemas['Repository'] } = $props();
</script>

{#if repository.branch}<code>{repository.branch}</code> in{/if} <code>{repository.url}</code>
