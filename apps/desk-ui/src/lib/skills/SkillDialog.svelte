<script lang="ts">
  import { goto } from '$app/navigation';
  import { untrack } from 'svelte';
  import { liveAgents } from '../agents/agents.ts';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Choices from './Choices.svelte';
  import type { Skill } from './skills.ts';

  /** With `before`, it asks for a new version of that skill. */
  let { before, onclose }: { before?: Skill; onclose: () => void } = $props();

  const workspace = useWorkspace();
  const agents = liveAgents();
  const source = untrack(() => before?.source);
  let isWritten = $state(source === null);
  let url = $state(source?.url ?? '');
  let folder = $state(source?.folder ?? '');
  let text = $state('');
  let agentIds = $state<string[]>([]);
  const staff = $derived(
    (agents.value ?? []).filter(({ status, standing }) => status !== 'fired' && standing === 'staff'),
  );

  async function propose(): Promise<void> {
    const body = { ...(isWritten ? { text } : { url, folder }), agentIds };
    const { approvalId } = await dataOf(workspace.api.POST('/skills', { body }));
    await goto(workspace.href('inbox', approvalId));
  }
</script>

<FormDialog title={before ? 'New version' : 'Add a skill'} action="Read it" submit={propose} {onclose}>
  <Field label="From">
    <select bind:value={isWritten}>
      <option value={false}>A git repository</option>
      <option value={true}>Text that I paste</option>
    </select>
  </Field>
  {#if isWritten}
    <Field label="SKILL.md" hint="A name and a description between two lines of ---, then the instructions.">
      <textarea bind:value={text} required rows="10"></textarea>
    </Field>
  {:else}
    <Field
      label="Git URL"
      hint="A repository, or the page of a skill's folder in one. Add #tag to choose a version."
    >
      <input bind:value={url} required maxlength="2000" autocapitalize="off" spellcheck="false" />
    </Field>
    <Field label="Folder" hint="Only when the repository holds several skills.">
      <input bind:value={folder} maxlength="500" autocapitalize="off" spellcheck="false" />
    </Field>
  {/if}
  {#if !before && staff.length > 0}
    <Choices
      legend="For"
      choices={staff.map(({ id, name }) => ({ value: id, label: name }))}
      bind:chosen={agentIds}
    />
  {/if}
  <p class="note">You see all of it next. No agent gets it until an owner approves.</p>
</FormDialog>
