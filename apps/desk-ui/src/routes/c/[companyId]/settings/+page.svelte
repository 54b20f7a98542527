<script lang="ts">
  import ProvidersPanel from '#lib/budgets/ProvidersPanel.svelte';
  import { levels } from '#lib/company/access.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import LimitSettings from '#lib/desk/LimitSettings.svelte';
  import { labelOf } from '#lib/format/words.ts';
  import McpPanel from '#lib/mcp/McpPanel.svelte';
  import MembersPanel from '#lib/people/MembersPanel.svelte';
  import ProfilePanel from '#lib/people/ProfilePanel.svelte';
  import TokensPanel from '#lib/people/TokensPanel.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import LocalCodePanel from '#lib/workspaces/LocalCodePanel.svelte';

  const workspace = useWorkspace();
</script>

<PageHeader title="Settings" />
<div class="with-rail">
  <div class="stack">
    {#if workspace.desk}<LimitSettings desk={workspace.desk} />{/if}
    <ProvidersPanel /><LocalCodePanel /><MembersPanel /><TokensPanel />
  </div>
  <div class="stack">
    <ProfilePanel /><McpPanel />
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
</div>
