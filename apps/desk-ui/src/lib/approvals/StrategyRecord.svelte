<script lang="ts">
  import { useWorkspace } from '../company/workspace.ts';
  import Verdict from '../strategies/Verdict.svelte';

  let { name }: { name: string } = $props();

  const workspace = useWorkspace();
</script>

<section class="stack tight">
  <h3>The record of <a class="link" href={workspace.href('strategies', name)}>{name}</a></h3>
  <Verdict {name} />
</section>
