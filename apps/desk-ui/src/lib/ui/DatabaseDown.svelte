<script lang="ts">
  import type { Snippet } from 'svelte';
  import Notice from './Notice.svelte';

  let { banner = false, children }: { banner?: boolean; children?: Snippet } = $props();
</script>

<Notice tone="bad" {banner}>
  <strong>The database is down, so no order is being sent.</strong>
  Orders already at a venue may still fill. Vigil carries on by itself when the database is back.
  {@render children?.()}
</Notice>
