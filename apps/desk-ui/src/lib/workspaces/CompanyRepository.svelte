<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import RepositoryDialog from './RepositoryDialog.svelte';
  import RepositoryName from './RepositoryName.svelte';

  const workspace = useWorkspace();
  const query = new LiveQuery(['workspace'], () => dataOf(workspace.api.GET('/repository')));
  let isSetting = $state(false);
</script>

<Loaded {query}>
  {#snippet children({ repository })}
    <div class="stack tight">
      <h3>Repository</h3>
      {#if repository}
        <p>Each ticket gets a branch from <RepositoryName {repository} /></p>
      {:else}
        <p class="muted">None. Each ticket starts in an empty folder.</p>
      {/if}
      {#if workspace.can('manage')}
        <div class="row">
          <button onclick={() => (isSetting = true)}>{repository ? 'Change' : 'Set'} repository</button>
          {#if repository}
            <ActionButton look="quiet" act={() => dataOf(workspace.api.DELETE('/repository'))}>
              Remove repository
            </ActionButton>
          {/if}
        </div>
      {/if}
      {#if isSetting}<RepositoryDialog current={repository} onclose={() => (isSetting = false)} />{/if}
    </div>
  {/snippet}
</Loaded>
