<script lang="ts">
  import { byId, dataOf, instanceApi } from '../api/client.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import ShownOnce from './ShownOnce.svelte';

  const tokens = new LivePages(['token'], (query) =>
    dataOf(instanceApi.GET('/api/v1/tokens', { params: { query } })),
  );
  let isNaming = $state(false);
  let name = $state('');
  let secret = $state<string>();
  let doomed = $state<{ id: string; name: string }>();

  async function create(): Promise<void> {
    const { token } = await dataOf(instanceApi.POST('/api/v1/tokens', { body: { name } }));
    [secret, name] = [token, ''];
  }
</script>

<Panel title="Your API tokens" flush>
  {#snippet aside()}<button onclick={() => (isNaming = true)}>New token</button>{/snippet}
  <Paged pages={tokens} empty="You have no tokens. A token lets a script act as you.">
    {#snippet children(items)}
      <ul class="divided">
        {#each items as token (token.id)}
          <li class="spread">
            <p>{token.name} <span class="note">made <When at={token.createdAt} relative /></span></p>
            <button class="quiet" onclick={() => (doomed = token)}>Revoke</button>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>

{#if isNaming}
  <FormDialog title="New API token" action="Make token" submit={create} onclose={() => (isNaming = false)}>
    <Field label="Name" hint="The token can do all that you can, in every company of yours.">
      <input bind:value={name} required maxlength="200" />
    </Field>
  </FormDialog>
{:else if secret}
  <ShownOnce
    title="Your new token"
    label="Token"
    {secret}
    hint="Copy it now. It is not shown again."
    onclose={() => (secret = undefined)}
  />
{:else if doomed}
  {const { id } = $derived(doomed)}
  <FormDialog
    title="Revoke {doomed.name}?"
    action="Revoke"
    look="destroy"
    submit={() => dataOf(instanceApi.DELETE('/api/v1/tokens/{id}', byId(id)))}
    onclose={() => (doomed = undefined)}
  >
    <p>Whatever uses this token stops working at once.</p>
  </FormDialog>
{/if}
