<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import type { Agent } from '../api/types.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import { LiveQuery } from '../live/query.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import When from '../ui/When.svelte';
  import Findings from './Findings.svelte';
  import SuccessionItem from './SuccessionItem.svelte';
  import SuccessorDialog from './SuccessorDialog.svelte';
  import Verdict from './Verdict.svelte';

  let { agent }: { agent: Agent } = $props();

  const workspace = useWorkspace();
  const { api } = workspace;
  const key = (): string => agent.id;
  const reviews = new LivePages(
    ['review'],
    (paging) => dataOf(api.GET('/reviews', { params: { query: { ...paging, agentId: agent.id } } })),
    { size: 1, key },
  );
  const successions = new LiveQuery(
    ['review', 'agent', 'approval'],
    async () => (await dataOf(api.GET('/successions', { params: { query: { agentId: agent.id } } }))).items,
    { key },
  );
  const mayBeSucceeded = $derived(
    workspace.can('manage') &&
      agent.standing === 'staff' &&
      agent.status !== 'fired' &&
      successions.value?.every(({ status }) => status !== 'shadow'),
  );
  let isStarting = $state(false);
</script>

<Panel title="Reviews" flush>
  {#snippet aside()}
    {#if workspace.can('manage')}
      <ActionButton act={() => dataOf(api.POST('/reviews', { body: { agentId: agent.id } }))}>
        Review now
      </ActionButton>
    {/if}
  {/snippet}
  <Paged pages={reviews} empty="It has not been reviewed.">
    {#snippet children(items)}
      {#each items as { id, verdict, findings, author, createdAt } (id)}
        <div class="stack part">
          <div class="spread">
            <Verdict {verdict} />
            <span class="note">Asked for by {author.name} <When at={createdAt} relative /></span>
          </div>
          <Findings {findings} />
          {#if verdict === 'below' && mayBeSucceeded}
            <div><button onclick={() => (isStarting = true)}>Try a successor</button></div>
          {/if}
        </div>
      {/each}
    {/snippet}
  </Paged>
  <Loaded query={successions}>
    {#snippet children(items)}
      {#each items as succession (succession.id)}
        <div class="part succession"><SuccessionItem {succession} agentId={agent.id} /></div>
      {/each}
    {/snippet}
  </Loaded>
</Panel>

{#if isStarting}<SuccessorDialog {agent} onclose={() => (isStarting = false)} />{/if}

<style>
  .part {
    padding: 14px 16px;
  }
  .succession {
    border-top: 1px solid var(--line);
  }
</style>
