<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';

  let { of }: { of: { market: string; marketTitle: string } } = $props();

  const workspace = useWorkspace();
</script>

<a href={workspace.href('markets', of.market)}>{of.marketTitle}</a>
