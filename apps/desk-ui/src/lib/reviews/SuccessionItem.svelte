<script lang="ts">
  import { byId, dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import When from '../ui/When.svelte';
  import Contest from './Contest.svelte';
  import type { Succession } from './words.ts';

  let { succession, agentId }: { succession: Succession; agentId: string } = $props();

  const statuses = { shadow: 'In shadow', ended: 'Dismissed', swapped: 'Took over', undone: 'Swap undone' };
  const workspace = useWorkspace();
  const { api } = workspace;
  const { id, status, comparison, approvalId, incumbentId, successorId } = $derived(succession);
  const [other, otherId] = $derived(
    agentId === incumbentId ? ['Its successor', successorId] : ['Its incumbent', incumbentId],
  );
  let isEnding = $state(false);
  let reason = $state('');
</script>

<div class="stack tight">
  <div class="spread">
    <span>
      <Badge tone={status === 'shadow' ? 'accent' : 'neutral'}>{statuses[status]}</Badge>
      <a href={workspace.href('agents', otherId)}>{other}</a>
    </span>
    <span class="note">Begun by {succession.author.name} <When at={succession.createdAt} relative /></span>
  </div>
  <p class="written">{succession.diagnosis}</p>
  {#each Object.entries(succession.parameters) as [strategy, values] (strategy)}
    <p class="note">
      It runs {strategy} with {Object.entries(values)
        .map(([name, value]) => `${name} ${value}`)
        .join(', ')}.
    </p>
  {/each}
  {#if comparison}<Contest {comparison} />{/if}
  <div class="row">
    {#if approvalId}
      <a href={workspace.href('inbox', approvalId)}>The request to swap</a>
    {:else if comparison?.verdict === 'better' && workspace.can('manage')}
      <ActionButton act={() => dataOf(api.POST('/successions/{id}/swap-request', byId(id)))}>
        Ask to swap
      </ActionButton>
    {/if}
    {#if status === 'shadow' && workspace.can('manage')}
      <button onclick={() => (isEnding = true)}>End the shadow</button>
    {/if}
  </div>
</div>

{#if isEnding}
  <FormDialog
    title="End the shadow"
    action="Dismiss the successor"
    submit={() => dataOf(api.POST('/successions/{id}/end', { ...byId(id), body: { reason } }))}
    onclose={() => (isEnding = false)}
  >
    <Field label="Reason"><input bind:value={reason} required maxlength="2000" /></Field>
  </FormDialog>
{/if}
