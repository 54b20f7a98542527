<script lang="ts">
  import { levels } from '#lib/company/access.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { labelOf } from '#lib/format/words.ts';
  import InvitationsPanel from '#lib/people/InvitationsPanel.svelte';
  import MembersPanel from '#lib/people/MembersPanel.svelte';
  import Panel from '#lib/ui/Panel.svelte';

  const workspace = useWorkspace();
</script>

<div class="with-rail">
  <div class="stack">
    <MembersPanel />
    {#if workspace.can('manage')}<InvitationsPanel />{/if}
  </div>
  <Panel title="Access levels" flush>
    <dl class="divided">
      {#each Object.entries(levels) as [level, meaning] (level)}
        <div>
          <dt>{labelOf(level)}</dt>
          <dd class="note">{meaning}</dd>
        </div>
      {/each}
    </dl>
  </Panel>
</div>
