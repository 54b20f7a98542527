<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Panel from '../ui/Panel.svelte';
  import MessageLog from './MessageLog.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
</script>

<Panel title="Messages" flush>
  {#snippet aside()}<a class="link" href="{workspace.href('messages')}?with={agent.id}">
      Conversation
    </a>{/snippet}
  <MessageLog filter={{ agentId: agent.id }} size={5} empty="It has sent and received none." />
</Panel>
