<script lang="ts">
  import type { Agent, Approval } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { revealHidden } from '../skills/skills.ts';
  import Notice from '../ui/Notice.svelte';

  let { approval }: { approval: Approval } = $props();

  const workspace = useWorkspace();
  const runtime = $derived(approval.terms.runtime as Agent['runtime']);
  const words = $derived([
    ('command' in runtime && runtime.command) || runtime.kind,
    ...(('args' in runtime && runtime.args) || []),
  ]);
  const commandLine = $derived(
    words.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(' '),
  );
</script>

<p>
  <a class="link" href={workspace.href('agents', approval.subjectId)}>This agent</a>'s program could then
  reach the internet, this machine's other ports and its private network, and send out whatever it can read.
  It lasts until an owner takes it away.
</p>
<pre>{revealHidden(commandLine)}</pre>
{#if approval.status === 'pending' && !workspace.me.operator}
  <Notice>Only the instance's operator can approve this, since every company shares the machine.</Notice>
{/if}
