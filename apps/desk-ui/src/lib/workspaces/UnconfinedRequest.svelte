<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import UnconfinedRisk from './UnconfinedRisk.svelte';

  let { approval }: { approval: Approval } = $props();
</script>

<p>An agent's program was refused. This machine cannot confine it, because {approval.terms.reason}.</p>
<UnconfinedRisk />
