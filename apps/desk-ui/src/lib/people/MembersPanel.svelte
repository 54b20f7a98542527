<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import InviteDialog from './InviteDialog.svelte';
  import MemberRow from './MemberRow.svelte';

  const workspace = useWorkspace();
  const members = new LivePages(['member'], (query) =>
    dataOf(workspace.api.GET('/members', { params: { query } })),
  );
  let isAdding = $state(false);
</script>

<Panel title="People" flush>
  {#snippet aside()}
    {#if workspace.can('manage')}<button onclick={() => (isAdding = true)}>Invite a person</button>{/if}
  {/snippet}
  <Paged pages={members} empty="Nobody is a member.">
    {#snippet children(items)}
      <ul class="divided">
        {#each items as member (member.id)}<MemberRow {member} />{/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>
{#if isAdding}<InviteDialog onclose={() => (isAdding = false)} />{/if}
