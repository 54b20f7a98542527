<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Empty from '../ui/Empty.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import Choices from './Choices.svelte';
  import { liveSkills } from './skills.ts';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const query = liveSkills();
  const all = $derived(query.value ?? []);
  const held = $derived(all.filter(({ agentIds }) => agentIds.includes(agent.id)));
  /** Set while they are being chosen. */
  let names = $state<string[]>();

  const save = (): Promise<unknown> =>
    dataOf(workspace.api.PUT('/agents/{id}/skills', { ...byId(agent.id), body: { names: names! } }));
</script>

<Panel title="Skills" flush>
  {#snippet aside()}
    {#if workspace.can('manage') && agent.status !== 'fired' && all.length > 0}
      <button onclick={() => (names = held.map(({ name }) => name))}>Choose</button>
    {/if}
  {/snippet}
  <Loaded {query}>
    {#if held.length === 0}
      <Empty>It has no skill.</Empty>
    {:else}
      <ul class="divided">
        {#each held as { id, name, description } (id)}
          <li>
            <a class="link" href={workspace.href('skills', id)}>{name}</a>
            <p class="note">{description}</p>
          </li>
        {/each}
      </ul>
    {/if}
  </Loaded>
</Panel>
{#if names}
  <FormDialog title="Skills of {agent.name}" action="Save" submit={save} onclose={() => (names = undefined)}>
    <Choices
      legend="It has"
      choices={all.map(({ name }) => ({ value: name, label: name }))}
      bind:chosen={names}
    />
  </FormDialog>
{/if}
