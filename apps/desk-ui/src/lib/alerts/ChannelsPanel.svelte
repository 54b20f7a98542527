<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import ShownOnce from '../people/ShownOnce.svelte';
  import ActionButton from '../ui/ActionButton.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import ChannelDialog from './ChannelDialog.svelte';
  import { kindNames, topicNames, type Channel } from './channels.ts';

  const workspace = useWorkspace();
  const { api } = workspace;
  const channels = new LivePages(['channel'], (query) =>
    dataOf(api.GET('/alert-channels', { params: { query } })),
  );
  let form = $state.raw<{ editing?: Channel }>();
  let doomed = $state.raw<Channel>();
  let secret = $state<string>();
</script>

<Panel title="Alert channels" flush>
  {#snippet aside()}
    {#if workspace.can('manage')}<button onclick={() => (form = {})}>Add a channel</button>{/if}
  {/snippet}
  <Paged
    pages={channels}
    empty="Nobody is alerted. Add a channel to hear of requests, halts, breaches and dead feeds."
  >
    {#snippet children(items)}
      <ul class="divided">
        {#each items as channel (channel.id)}
          <li class="stack tight">
            <p>
              <strong>{channel.name}</strong>
              <span class="note">{kindNames[channel.kind]} · {channel.host}</span>
            </p>
            <p class="muted">{channel.topics.map((topic) => topicNames[topic]).join(', ') || 'No topics'}</p>
            {#if channel.problem}
              <Notice tone="warn">
                {channel.problem}
                {channel.waiting > 0 ? `Trying again, with ${channel.waiting} waiting.` : ''}
              </Notice>
            {:else if channel.waiting > 0}
              <p class="note">Sending…</p>
            {:else if channel.deliveredAt}
              <p class="note">Last delivered <When at={channel.deliveredAt} relative /></p>
            {/if}
            {#if workspace.can('manage')}
              <div class="row">
                <ActionButton act={() => dataOf(api.POST('/alert-channels/{id}/test', byId(channel.id)))}>
                  Send a test
                </ActionButton>
                <button onclick={() => (form = { editing: channel })}>Edit</button>
                <button class="quiet" onclick={() => (doomed = channel)}>Remove</button>
              </div>
            {/if}
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>

{#if form}
  <ChannelDialog
    editing={form.editing}
    onsecret={(made) => (secret = made)}
    onclose={() => (form = undefined)}
  />
{:else if secret}
  <ShownOnce
    title="The webhook's secret"
    label="Secret"
    {secret}
    hint="Check each delivery's signature with it. It is not shown again."
    onclose={() => (secret = undefined)}
  />
{:else if doomed}
  {const { id } = $derived(doomed)}
  <FormDialog
    title="Remove {doomed.name}?"
    action="Remove"
    look="destroy"
    submit={() => dataOf(api.DELETE('/alert-channels/{id}', byId(id)))}
    onclose={() => (doomed = undefined)}
  >
    <p>Its address is erased, and it gets no more alerts.</p>
  </FormDialog>
{/if}
