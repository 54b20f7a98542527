<script lang="ts">
  import { byId, dataOf, instanceApi } from '../api/client.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';

  const grants = new LivePages(['grant'], (query) =>
    dataOf(instanceApi.GET('/api/v1/grants', { params: { query } })),
  );
</script>

<Panel title="Your assistants" flush>
  <Paged pages={grants} empty="You have let no assistant in.">
    {#snippet children(items)}
      <ul class="divided">
        {#each items as { id, clientName, companyName, createdAt } (id)}
          <li class="spread">
            <p>
              {clientName} <span class="note">in {companyName}, since <When at={createdAt} relative /></span>
            </p>
            <ActionButton
              look="quiet"
              act={() => dataOf(instanceApi.DELETE('/api/v1/grants/{id}', byId(id)))}
            >
              Revoke
            </ActionButton>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>
