<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { timeLeft } from '../format/time.ts';
  import { labelOf } from '../format/words.ts';
  import { nowMs } from '../live/now.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';

  const { api } = useWorkspace();
  const invitations = new LivePages(['invitation'], (query) =>
    dataOf(api.GET('/invitations', { params: { query } })),
  );
</script>

<Panel title="Invitations" flush>
  <Paged pages={invitations} empty="No invitation is waiting.">
    {#snippet children(items)}
      <ul class="divided">
        {#each items as { id, email, level, expiresAt } (id)}
          <li class="spread">
            <div>
              <p>{email}</p>
              <p class="note">
                {labelOf(level)} · {Date.parse(expiresAt) > nowMs()
                  ? `${timeLeft(expiresAt, nowMs())} left`
                  : 'expired'}
              </p>
            </div>
            <ActionButton look="quiet" act={() => dataOf(api.DELETE('/invitations/{id}', byId(id)))}>
              Withdraw
            </ActionButton>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
</Panel>
