<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { labelOf } from '#lib/format/words.ts';
  import { LivePages } from '#lib/live/pages.svelte.ts';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Findings from '#lib/pairs/Findings.svelte';
  import NameDialog from '#lib/pairs/NameDialog.svelte';
  import PairBadges from '#lib/pairs/PairBadges.svelte';
  import { statusTones, type Pair } from '#lib/pairs/pairs.ts';
  import SideFacts from '#lib/pairs/SideFacts.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import Paged from '#lib/ui/Paged.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';

  const REST_MS = 3_000;
  const workspace = useWorkspace();
  let status = $state<Pair['status'] | ''>('');
  let isNaming = $state(false);

  const pairs = new LivePages(
    ['pair', 'market'],
    (paging) =>
      dataOf(workspace.api.GET('/pairs', { params: { query: { ...paging, status: status || undefined } } })),
    { key: () => status, size: 25, restMs: REST_MS },
  );
  const hasSuspended = new LiveQuery(['pair'], async () => {
    const query = { status: 'suspended', limit: 1 } as const;
    return (await dataOf(workspace.api.GET('/pairs', { params: { query } }))).items.length > 0;
  });
</script>

<PageHeader
  title="Pairs"
  about="The same question at both venues. Only a pair that a person has confirmed is traded."
>
  <select aria-label="Status" bind:value={status}>
    <option value="">Any status</option>
    {#each Object.keys(statusTones) as each (each)}<option value={each}>{labelOf(each)}</option>{/each}
  </select>
  {#if workspace.can('work')}<button class="primary" onclick={() => (isNaming = true)}>
      Name a pair
    </button>{/if}
</PageHeader>

{#if hasSuspended.value && status !== 'suspended'}
  <Notice tone="warn">
    <div class="spread">
      <p>A change of rules has suspended a confirmed pair.</p>
      <button onclick={() => (status = 'suspended')}>Show suspended</button>
    </div>
  </Notice>
{/if}

<div class="card">
  <Paged
    pages={pairs}
    empty={status
      ? `No pair is ${status}.`
      : 'No pairs yet. They are proposed when the desk follows like markets at both venues.'}
  >
    {#snippet children(items)}
      <div class="divided">
        {#each items as pair (pair.id)}
          <article class="stack tight" aria-label={pair.kalshi.title}>
            <div class="spread">
              <div class="row"><PairBadges {pair} /></div>
              <a class="link figure" href={workspace.href('pairs', pair.id)}>Review</a>
            </div>
            <div class="pair sides">
              {#each ['kalshi', 'polymarket'] as const as venue (venue)}
                <div>
                  <a href={workspace.href('pairs', pair.id)}><strong>{pair[venue].title}</strong></a>
                  <p class="note">{labelOf(venue)} · <SideFacts side={pair[venue]} /></p>
                </div>
              {/each}
            </div>
            <Findings
              findings={pair.findings.filter(({ kind }) => kind === 'conflict' || kind === 'doubt')}
            />
          </article>
        {/each}
      </div>
    {/snippet}
  </Paged>
</div>

{#if isNaming}<NameDialog onclose={() => (isNaming = false)} />{/if}

<style>
  .sides {
    --least: 280px;
    row-gap: 6px;
  }
</style>
