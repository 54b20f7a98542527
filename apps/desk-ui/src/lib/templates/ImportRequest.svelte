<script lang="ts">
  import type { Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { revealHidden } from '../skills/skills.ts';
  import Notice from '../ui/Notice.svelte';

  let { approval }: { approval: Approval } = $props();
  const workspace = useWorkspace();
</script>

<p>
  This came with the company's template, and is off until it is approved. Approve only what you have read.
</p>
<pre>{revealHidden(String(approval.terms.shown))}</pre>
{#if approval.status === 'pending' && !workspace.me.operator}
  <Notice>Only the instance's operator can approve this, since every company shares the machine.</Notice>
{/if}
