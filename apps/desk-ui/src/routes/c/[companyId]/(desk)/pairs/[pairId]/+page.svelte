<script lang="ts">
  import { page } from '$app/state';
  import { byId, dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import ConfirmDialog from '#lib/pairs/ConfirmDialog.svelte';
  import Findings from '#lib/pairs/Findings.svelte';
  import PairBadges from '#lib/pairs/PairBadges.svelte';
  import type { Pair } from '#lib/pairs/pairs.ts';
  import SidePanel from '#lib/pairs/SidePanel.svelte';
  import Field from '#lib/ui/Field.svelte';
  import FormDialog from '#lib/ui/FormDialog.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import When from '#lib/ui/When.svelte';

  const workspace = useWorkspace();
  const pairId = $derived(page.params.pairId!);
  let dialog = $state<'confirm' | 'reject'>();
  let note = $state('');
  let wasReworded = $state(false);

  const query = new LiveQuery<Pair>(
    ['pair', 'market'],
    async (previous) => {
      const pair = await dataOf(workspace.api.GET('/pairs/{id}', byId(pairId)));
      wasReworded = previous !== undefined && (wasReworded || previous.wordingHash !== pair.wordingHash);
      return pair;
    },
    { key: () => pairId },
  );

  const origins = {
    matcher: 'Proposed by the matcher.',
    recording: 'The recording states this pair.',
    person: 'Named by a person.',
  };
  const reject = (): Promise<unknown> =>
    dataOf(workspace.api.POST('/pairs/{id}/reject', { ...byId(pairId), body: { note } }));
  const onclose = (): void => (dialog = undefined);
</script>

<Loaded {query}>
  {#snippet children(pair)}
    <PageHeader title="Pair" parent={{ label: 'Pairs', href: workspace.href('pairs') }}>
      {#snippet about()}<PairBadges {pair} />{/snippet}
      {#if workspace.can('trade')}
        {#if pair.status !== 'rejected'}<button onclick={() => (dialog = 'reject')}>Reject</button>{/if}
        {#if pair.status !== 'confirmed'}
          <button class="primary" onclick={() => (dialog = 'confirm')}>Confirm</button>
        {/if}
      {/if}
    </PageHeader>

    {#if pair.status === 'suspended'}
      <Notice tone="warn">
        A title or the rules changed after this pair was confirmed. It is not traded until it is confirmed
        again, and what is held in it may no longer be a hedge.
      </Notice>
    {:else if wasReworded && pair.status !== 'confirmed'}
      <Notice tone="warn">A title or the rules changed while this page was open. Read them again.</Notice>
    {/if}

    <div class="pair sides">
      <SidePanel venue="Kalshi" side={pair.kalshi} />
      <SidePanel venue="Polymarket" side={pair.polymarket} />
    </div>

    <Panel title="What differs">
      <div class="stack">
        <Findings findings={pair.findings} />
        <p class="note">The matcher reads by patterns and can miss a difference. Read both sets of rules.</p>
      </div>
    </Panel>

    <p class="note">
      {origins[pair.source]}
      {#if pair.decidedBy && pair.decidedAt}
        {pair.status === 'rejected' ? 'Rejected' : 'Confirmed'} by {pair.decidedBy.name},
        <When at={pair.decidedAt} relative />{pair.note ? `: ${pair.note}` : '.'}
      {/if}
    </p>

    {#if dialog === 'confirm'}
      <ConfirmDialog {pair} {onclose} />
    {:else if dialog === 'reject'}
      <FormDialog title="Reject this pair?" action="Reject the pair" look="destroy" submit={reject} {onclose}>
        <p>It is not traded as a pair or proposed again. Whatever is held in its markets stays held.</p>
        <Field label="Note" hint="Optional."><input bind:value={note} maxlength="2000" /></Field>
      </FormDialog>
    {/if}
  {/snippet}
</Loaded>

<style>
  .sides {
    --least: 320px;
  }
</style>
