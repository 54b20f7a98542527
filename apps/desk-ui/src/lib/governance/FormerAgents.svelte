<script lang="ts">
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Panel from '../ui/Panel.svelte';

  let { agents }: { agents: readonly Agent[] } = $props();

  const workspace = useWorkspace();
  const former = $derived(agents.filter(({ status }) => status === 'fired').toReversed());
</script>

{#if former.length > 0}
  <Panel title="Former agents" flush>
    <ul class="divided">
      {#each former as { id, name, title, role, standing } (id)}
        <li class="spread">
          <a class="link" href={workspace.href('agents', id)}>{name}</a>
          <span class="muted">{title || role}{standing === 'staff' ? '' : ', never hired'}</span>
        </li>
      {/each}
    </ul>
  </Panel>
{/if}
