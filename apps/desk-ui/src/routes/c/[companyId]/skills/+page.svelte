<script lang="ts">
  import { liveAgents } from '#lib/agents/agents.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import SkillDialog from '#lib/skills/SkillDialog.svelte';
  import { liveSkills } from '#lib/skills/skills.ts';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Table from '#lib/ui/Table.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const query = liveSkills();
  const agents = liveAgents();
  let isAdding = $state(false);

  const namesOf = (ids: readonly string[]): string =>
    (agents.value ?? []).flatMap(({ id, name }) => (ids.includes(id) ? name : [])).join(', ');
</script>

<PageHeader
  title="Skills"
  about="Know-how that agents are given. A person reads each one before any agent does."
>
  {#if workspace.can('forecast')}<button class="primary" onclick={() => (isAdding = true)}>
      Add a skill
    </button>{/if}
</PageHeader>
<div class="card">
  <Loaded {query}>
    {#snippet children(items)}
      {#if items.length === 0}
        <Empty>The company has no skill. Add one from a git repository.</Empty>
      {:else}
        <Table {items} keyOf={({ id }) => id} columns={['Skill', 'Agents', '#Added']}>
          {#snippet cells({ id, name, description, agentIds, createdAt })}
            <td>
              <a class="link" href={workspace.href('skills', id)}><strong>{name}</strong></a>
              <p class="note">{description}</p>
            </td>
            <td>{agentIds.length === 0 ? 'None' : namesOf(agentIds)}</td>
            <td class="muted"><When at={createdAt} /></td>
          {/snippet}
        </Table>
      {/if}
    {/snippet}
  </Loaded>
</div>
{#if isAdding}<SkillDialog onclose={() => (isAdding = false)} />{/if}
