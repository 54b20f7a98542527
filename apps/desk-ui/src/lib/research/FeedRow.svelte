<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import When from '../ui/When.svelte';
  import { healthOf, mayChooseFeeds, type Feed } from './feeds.ts';

  let { feed }: { feed: Feed } = $props();

  const workspace = useWorkspace();
  const { api } = workspace;
  const health = $derived(healthOf(feed));
  let isRemoving = $state(false);
</script>

<div class="stack tight" role="group" aria-label={feed.name}>
  <p class="spread"><strong>{feed.name}</strong><Badge tone={health.tone}>{health.label}</Badge></p>
  <p class="note">{feed.url}{feed.ownNetwork ? ' · own network' : ''}</p>
  {#if feed.problem && !feed.waiting}
    <p>{feed.problem}</p>
    <p class="note">Research tries again after <When at={feed.nextAt} /> UTC.</p>
  {/if}
  {#if feed.readAt}<p class="note">Read <When at={feed.readAt} relative />: {feed.added} new.</p>{/if}
  <div class="row">
    {#if workspace.can('work') && !feed.waiting}
      <ActionButton act={() => dataOf(api.POST('/feeds/{id}/read', byId(feed.id)))}>
        {feed.search ? 'Search now' : 'Read now'}
      </ActionButton>
    {/if}
    {#if feed.search ? workspace.can('manage') : mayChooseFeeds(workspace)}
      <button class="danger" onclick={() => (isRemoving = true)}>Remove</button>
    {/if}
  </div>
</div>

{#if isRemoving}
  <FormDialog
    title="Remove {feed.name}?"
    action="Remove"
    look="destroy"
    submit={() => dataOf(api.DELETE('/feeds/{id}', byId(feed.id)))}
    onclose={() => (isRemoving = false)}
  >
    <p>{feed.search ? 'Its key is erased. ' : ''}The items and signals that it brought stay.</p>
  </FormDialog>
{/if}
