<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ShownOnce from '../people/ShownOnce.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  let { agentId }: { agentId: string } = $props();

  const workspace = useWorkspace();
  const webhook = new LiveQuery(['agent'], () =>
    dataOf(workspace.api.GET('/agents/{id}/webhook', byId(agentId))),
  );
  const hasSecret = $derived(Boolean(webhook.value?.secretMadeAt));
  let isAsking = $state(false);
  let secret = $state<string>();

  async function make(): Promise<void> {
    ({ secret } = await dataOf(workspace.api.POST('/agents/{id}/webhook/secret', byId(agentId))));
  }
</script>

<Panel title="Webhook">
  {#snippet aside()}
    {#if webhook.value && workspace.can('manage')}
      <button onclick={() => (isAsking = true)}>{hasSecret ? 'Rotate secret' : 'Make a secret'}</button>
    {/if}
  {/snippet}
  <Loaded query={webhook}>
    {#snippet children({ secretMadeAt, previousSignsUntil })}
      {#if secretMadeAt}
        <p>Each delivery is signed with a secret made <When at={secretMadeAt} relative />.</p>
        {#if previousSignsUntil}
          <p class="note">The secret before it also signs until <When at={previousSignsUntil} />.</p>
        {/if}
      {:else}
        <Notice tone="warn">It has no secret, so its receiver cannot tell Vigil from a stranger.</Notice>
      {/if}
    {/snippet}
  </Loaded>
</Panel>

{#if isAsking}
  <FormDialog
    title="New webhook secret"
    action="Make secret"
    submit={make}
    onclose={() => (isAsking = false)}
  >
    <p>
      The receiver checks each delivery with it, by any Standard Webhooks library.
      {#if hasSecret}The present secret also signs for another day, so that you can change over.{/if}
    </p>
  </FormDialog>
{:else if secret}
  <ShownOnce
    title="The webhook's secret"
    label="Secret"
    {secret}
    hint="Copy it now. It is not shown again."
    onclose={() => (secret = undefined)}
  />
{/if}
