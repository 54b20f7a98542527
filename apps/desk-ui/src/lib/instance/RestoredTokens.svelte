<script lang="ts">
  import { byId, dataOf, instanceApi } from '../api/client.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  const tokens = new LivePages(['token'], (query) =>
    dataOf(instanceApi.GET('/api/v1/restored-tokens', { params: { query } })),
  );
</script>

{#if tokens.query.value?.items.length}
  <Panel title="Tokens that came back with a restore" flush>
    <Paged pages={tokens} empty="None is left.">
      {#snippet children(items)}
        <ul class="divided">
          <li class="muted">
            Any of these may have been revoked after the backup, so none works until you confirm it.
          </li>
          {#each items as { id, name, holder, createdAt } (id)}
            <li class="spread">
              <p>{name} <span class="note">{holder}, made <When at={createdAt} relative /></span></p>
              <div class="row">
                <ActionButton
                  act={() => dataOf(instanceApi.POST('/api/v1/restored-tokens/{id}/confirm', byId(id)))}
                >
                  Confirm
                </ActionButton>
                <ActionButton
                  look="quiet"
                  act={() => dataOf(instanceApi.DELETE('/api/v1/restored-tokens/{id}', byId(id)))}
                >
                  Revoke
                </ActionButton>
              </div>
            </li>
          {/each}
        </ul>
      {/snippet}
    </Paged>
  </Panel>
{/if}
