<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Strategy } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Panel from '../ui/Panel.svelte';

  let { strategy }: { strategy: Strategy } = $props();

  const workspace = useWorkspace();
  const declared = $derived(Object.entries(strategy.declared));
  let typed = $state<Record<string, string>>();

  function edit(): void {
    typed = Object.fromEntries(Object.entries(strategy.params).map(([key, value]) => [key, String(value)]));
  }
</script>

<Panel title="Parameters" flush>
  {#snippet aside()}
    {#if workspace.can('forecast')}<button onclick={edit}>Change</button>{/if}
  {/snippet}
  <ul class="divided">
    {#each declared as [key, { about }] (key)}
      <li>
        <p class="spread"><strong>{key}</strong><span>{strategy.params[key]}</span></p>
        {#if about}<p class="note">{about}</p>{/if}
      </li>
    {/each}
  </ul>
</Panel>
{#if typed}
  <FormDialog
    title="Parameters of {strategy.name}"
    action="Make a new version"
    submit={() =>
      dataOf(workspace.api.POST('/strategies', { body: { name: strategy.name, params: typed! } }))}
    onclose={() => (typed = undefined)}
  >
    {#each declared as [key, parameter] (key)}
      {const choices = $derived(
        typeof parameter.default === 'boolean' ? ['true', 'false'] : parameter.options,
      )}
      <Field label={key} hint={parameter.about}>
        {#if choices}
          <select bind:value={typed[key]}>
            {#each choices as choice, index (index)}<option>{choice}</option>{/each}
          </select>
        {:else}
          <input bind:value={typed[key]} />
        {/if}
      </Field>
    {/each}
    <p class="note">A new version starts in shadow, with no capital and no record.</p>
  </FormDialog>
{/if}
