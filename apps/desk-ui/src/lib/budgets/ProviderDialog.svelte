<script lang="ts">
  import { untrack } from 'svelte';
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import { providerKinds, type Provider } from './budgets.ts';

  interface Props {
    editing: Provider | undefined;
    /** The names that are taken. */
    taken: readonly string[];
    onclose: () => void;
  }
  let { editing, taken, onclose }: Props = $props();

  const { api, me } = useWorkspace();
  const stored = untrack(() => editing);
  let kind = $state(stored?.kind ?? 'anthropic');
  let name = $state('');
  let key = $state('');
  let url = $state(stored?.url ?? '');
  let ownNetwork = $state(stored?.ownNetwork ?? false);

  const isCompatible = $derived(kind === 'openai-compatible');
  const chosenName = $derived(stored?.name ?? (name.trim() || kind));

  function save(): Promise<unknown> {
    const body = { kind, key: key || undefined, url: url.trim() || undefined, ownNetwork };
    return dataOf(api.PUT('/providers/{name}', { params: { path: { name: chosenName } }, body }));
  }
</script>

<FormDialog
  title={stored ? `The provider ${stored.name}` : 'Add a provider'}
  action="Save"
  submit={save}
  {onclose}
>
  {#if !isSecureContext}
    <Notice tone="bad">This page came over plain HTTP, so anyone on the network could read the key.</Notice>
  {/if}
  {#if !stored}
    <Field label="Kind">
      <select bind:value={kind}>
        {#each Object.entries(providerKinds) as [value, label] (value)}<option {value}>{label}</option>{/each}
      </select>
    </Field>
    <Field label="Name" hint="An agent's runtime names it. Small letters, digits, - and _.">
      <input bind:value={name} placeholder={kind} maxlength="60" autocapitalize="off" />
    </Field>
    {#if taken.includes(chosenName)}<Notice tone="warn">This replaces the provider {chosenName}.</Notice>{/if}
  {/if}
  <Field
    label="Key"
    hint="It is stored encrypted, and no agent ever holds it.{stored?.hasKey
      ? ' Leave it empty to keep the stored one.'
      : ''}"
  >
    <input type="password" bind:value={key} required={!isCompatible && !stored?.hasKey} autocomplete="off" />
  </Field>
  <Field
    label="Address"
    hint={isCompatible
      ? 'For Ollama: http://localhost:11434/v1'
      : `Leave it empty for ${providerKinds[kind]}'s own.`}
  >
    <input bind:value={url} required={isCompatible} maxlength="2000" inputmode="url" autocapitalize="off" />
  </Field>
  {#if me.operator}
    <label class="row"><input type="checkbox" bind:checked={ownNetwork} /> It is on my own network</label>
  {/if}
</FormDialog>
