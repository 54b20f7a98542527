<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Field from '../ui/Field.svelte';

  interface Props {
    provider: string | undefined;
    model: string | undefined;
    /** For a program that can do without a model. */
    optional: boolean;
  }
  let { provider = $bindable(), model = $bindable(), optional }: Props = $props();

  const workspace = useWorkspace();
  const id = $props.id();
  const providers = new LiveQuery(['provider'], () => dataOf(workspace.api.GET('/providers')));
  const prices = new LiveQuery(['price'], () => dataOf(workspace.api.GET('/prices')));
  const stored = $derived(providers.value?.items.map(({ name }) => name) ?? []);
  // An imported agent may name a provider that has not been added yet.
  const names = $derived(provider && !stored.includes(provider) ? [provider, ...stored] : stored);
  const known = $derived(
    prices.value?.items.filter((each) => each.provider === provider && each.source) ?? [],
  );

  function choose(name: string): void {
    provider = name || undefined;
    if (name === '') model = undefined;
  }
</script>

<div class="pair">
  <Field label="Provider">
    <select bind:value={() => provider ?? '', choose} required={!optional}>
      <option value="" disabled={!optional}>{optional ? 'None' : 'Choose one'}</option>
      {#each names as name (name)}<option value={name}>{name}</option>{/each}
    </select>
  </Field>
  {#if provider || !optional}
    <Field label="Model">
      <input bind:value={model} list={id} required maxlength="200" spellcheck="false" autocapitalize="off" />
    </Field>
    <datalist {id}>
      {#each known as each (each.model)}<option value={each.model}></option>{/each}
    </datalist>
  {/if}
</div>
{#if providers.failure}
  <p class="note" role="alert">The providers could not be loaded. {providers.failure.message}</p>
{:else if providers.value && stored.length === 0 && !optional}
  <p class="note">
    This company has no model provider yet. Add one in <a class="link" href={workspace.href('settings')}>
      Settings
    </a>.
  </p>
{/if}
