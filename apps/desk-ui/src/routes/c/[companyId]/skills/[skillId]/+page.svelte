<script lang="ts">
  import { goto } from '$app/navigation';
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import SkillContents from '#lib/skills/SkillContents.svelte';
  import SkillDialog from '#lib/skills/SkillDialog.svelte';
  import FormDialog from '#lib/ui/FormDialog.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import type { PageProps } from './$types';

  let { params }: PageProps = $props();

  const workspace = useWorkspace();
  const query = new LiveQuery(
    ['skill'],
    () => dataOf(workspace.api.GET('/skills/{id}', byId(params.skillId))),
    {
      key: () => params.skillId,
    },
  );
  let dialog = $state<'version' | 'remove'>();
  const onclose = (): void => (dialog = undefined);

  async function remove(): Promise<void> {
    await dataOf(workspace.api.DELETE('/skills/{id}', byId(params.skillId)));
    await goto(workspace.href('skills'));
  }
</script>

<Loaded {query}>
  {#snippet children(skill)}
    <PageHeader
      title={skill.name}
      parent={{ label: 'Skills', href: workspace.href('skills') }}
      about={skill.description}
    >
      {#if skill.status === 'active'}
        {#if workspace.can('forecast')}<button onclick={() => (dialog = 'version')}>New version</button>{/if}
        {#if workspace.can('manage')}<button class="danger" onclick={() => (dialog = 'remove')}>
            Remove
          </button>{/if}
      {/if}
    </PageHeader>
    {#if skill.status !== 'active'}<Notice>No agent has this version.</Notice>{/if}
    <Panel title="Files"><SkillContents id={skill.id} /></Panel>
    {#if dialog === 'version'}
      <SkillDialog before={skill} {onclose} />
    {:else if dialog === 'remove'}
      <FormDialog title="Remove this skill?" action="Remove" look="destroy" submit={remove} {onclose}>
        <p>Every agent loses {skill.name} from its next run.</p>
      </FormDialog>
    {/if}
  {/snippet}
</Loaded>
