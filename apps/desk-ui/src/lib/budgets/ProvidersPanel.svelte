<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { PAGE_SIZE_MAX } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import type { Provider } from './budgets.ts';
  import ProviderDialog from './ProviderDialog.svelte';
  import ProviderRow from './ProviderRow.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const settings = new LiveQuery(['provider', 'price'], async () => {
    const [providers, prices] = await Promise.all([
      dataOf(api.GET('/providers', { params: { query: { limit: PAGE_SIZE_MAX } } })),
      dataOf(api.GET('/prices')),
    ]);
    return { providers: providers.items.toReversed(), prices: prices.items };
  });
  let dialog = $state<{ editing?: Provider }>();
</script>

<Panel title="Model providers" flush>
  {#snippet aside()}
    {#if workspace.can('manage')}<button onclick={() => (dialog = {})}>Add a provider</button>{/if}
  {/snippet}
  <Loaded query={settings}>
    {#snippet children({ providers, prices })}
      {#if providers.length === 0}
        <Empty>
          No provider yet. With a key for Anthropic or OpenAI, or a server such as Ollama, agents can use a
          model.
        </Empty>
      {:else}
        <ul class="divided">
          {#each providers as provider (provider.id)}
            <li>
              <ProviderRow
                {provider}
                prices={prices.filter((price) => price.provider === provider.name)}
                onedit={() => (dialog = { editing: provider })}
              />
            </li>
          {/each}
        </ul>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

{#if dialog}
  <ProviderDialog
    editing={dialog.editing}
    taken={settings.value?.providers.map(({ name }) => name) ?? []}
    onclose={() => (dialog = undefined)}
  />
{/if}
