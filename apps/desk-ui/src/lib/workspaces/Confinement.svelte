<script lang="ts">
  import { dataOf, instanceApi } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import UnconfinedRisk from './UnconfinedRisk.svelte';

  const consequences = {
    none: 'They run unconfined, and can reach all that Vigil can.',
    'live-key': 'They are refused, since a company has a key to real money.',
    'provider-key': 'They are refused until an owner of each company with a model key allows them.',
  };

  const workspace = useWorkspace();
  const query = new LiveQuery(['machine', 'provider', 'venue'], async () => {
    const [machine, consent] = await Promise.all([
      dataOf(instanceApi.GET('/api/v1/machine')),
      dataOf(workspace.api.GET('/local-code')),
    ]);
    return { ...machine, ...consent };
  });
  let isAllowing = $state(false);

  const allow = (allowUnconfined: boolean): Promise<unknown> =>
    dataOf(workspace.api.PUT('/local-code', { body: { allowUnconfined } }));
</script>

<Loaded {query}>
  {#snippet children({ confinement, localCodeBar, allowUnconfined })}
    <div class="stack tight">
      <h3>Confinement</h3>
      {#if confinement.available}
        <p class="muted">
          Agents' programs run in a sandbox. They see their own folders, and reach only Vigil unless they are
          given the network.
        </p>
      {:else}
        <Notice tone="warn">
          This machine cannot confine agents' programs, because {confinement.reason}.
          {consequences[localCodeBar ?? 'none']}
        </Notice>
      {/if}
      {#if allowUnconfined}<p>This company allows unconfined programs, which can read its model keys.</p>{/if}
      {#if workspace.can('manage')}
        {#if allowUnconfined}
          <div><ActionButton act={() => allow(false)}>Stop allowing them</ActionButton></div>
        {:else if !confinement.available && localCodeBar !== 'live-key'}
          <div><button onclick={() => (isAllowing = true)}>Allow unconfined programs</button></div>
        {/if}
      {/if}
      {#if isAllowing}
        <FormDialog
          title="Allow unconfined programs?"
          action="Allow"
          look="destroy"
          submit={() => allow(true)}
          onclose={() => (isAllowing = false)}
        >
          <UnconfinedRisk />
        </FormDialog>
      {/if}
    </div>
  {/snippet}
</Loaded>
