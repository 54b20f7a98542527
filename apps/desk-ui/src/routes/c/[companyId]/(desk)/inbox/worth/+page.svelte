<script lang="ts">
  import { dataOf } from '#lib/api/client.ts';
  import type { Schemas } from '#lib/api/types.ts';
  import { useWorkspace } from '#lib/company/workspace.ts';
  import { percent } from '#lib/format/numbers.ts';
  import Saving from '#lib/hindsight/Saving.svelte';
  import { LiveQuery } from '#lib/live/query.svelte.ts';
  import Empty from '#lib/ui/Empty.svelte';
  import Loaded from '#lib/ui/Loaded.svelte';
  import Notice from '#lib/ui/Notice.svelte';
  import PageHeader from '#lib/ui/PageHeader.svelte';
  import Panel from '#lib/ui/Panel.svelte';
  import Profit from '#lib/ui/Profit.svelte';
  import Stat from '#lib/ui/Stat.svelte';
  import StatRow from '#lib/ui/StatRow.svelte';
  import Table from '#lib/ui/Table.svelte';

  type Tally = Schemas['DecisionTally'];

  const sizes = { small: 'Under 1%', medium: '1% to 3%', large: '3% or more' };
  const workspace = useWorkspace();
  const query = new LiveQuery(
    ['approval', 'market'],
    () => dataOf(workspace.api.GET('/desk/approval-worth')),
    { restMs: 10_000 },
  );

  const decided = ({ approved, rejected }: Tally): number => approved.count + rejected.count;
  const agreement = (tally: Tally): string =>
    decided(tally) > 0 ? percent(tally.approved.count / decided(tally)) : '–';
  const settledOf = ({ settled, count }: Tally['approved' | 'rejected']): string =>
    `${settled} of ${count} settled`;
</script>

{#snippet refused(own: Tally['rejected'])}
  <td>
    {#if own.count > 0}
      {#if own.settled > 0}<Saving hypotheticalProfit={own.hypotheticalProfit} />{/if}
      <p class="note">{settledOf(own)}</p>
    {:else}–{/if}
  </td>
{/snippet}

<PageHeader
  title="What approvals were worth"
  parent={{ label: 'Inbox', href: workspace.href('inbox') }}
  about="Where people nearly always agree and their vetoes save nothing, a decision may be ready to leave the queue."
>
  <a class="link" href={workspace.href('risk')}>Approval thresholds</a>
</PageHeader>
<Notice tone="accent">
  <strong>Savings and costs here are hypothetical.</strong> Each refused order is filled on the book that it was
  judged on, with fees, and held to settlement. A handful of results is mostly luck.
</Notice>
<Loaded {query}>
  {#snippet children({ total, groups, refusals })}
    <div class="card">
      <StatRow>
        <Stat
          label="People agreed"
          context="with {total.approved.count} of {decided(total)} that they decided"
        >
          {agreement(total)}
        </Stat>
        <Stat label="Approved orders made" context="real fills, {settledOf(total.approved)}">
          <Profit amount={total.approved.profit} />
        </Stat>
        <Stat label="Vetoes" context="hypothetical, {settledOf(total.rejected)}">
          {#if total.rejected.settled > 0}<Saving
              hypotheticalProfit={total.rejected.hypotheticalProfit}
            />{:else}–{/if}
        </Stat>
        <Stat label="Letting them expire" context="hypothetical, {settledOf(total.expired)}">
          {#if total.expired.settled > 0}<Saving
              hypotheticalProfit={total.expired.hypotheticalProfit}
            />{:else}–{/if}
        </Stat>
      </StatRow>
    </div>
    <Panel title="By strategy and size" flush>
      {#snippet aside()}{#if total.repeats > 0}<span class="note">
            Repeats of a refused trade left out: {total.repeats}
          </span>{/if}{/snippet}
      {#if groups.length > 0}
        <Table
          items={groups}
          keyOf={({ strategy, size }) => `${size} ${strategy}`}
          columns={[
            'Strategy',
            'Share of bankroll',
            '#Agreed',
            '#Approved made',
            '#Vetoes (hypothetical)',
            '#Expired (hypothetical)',
          ]}
        >
          {#snippet cells({ strategy, size, tally })}
            <td>{strategy ?? 'No strategy'}</td>
            <td class="muted">{sizes[size]}</td>
            <td>
              {agreement(tally)}
              <p class="note">{tally.approved.count} of {decided(tally)}</p>
            </td>
            <td>
              {#if tally.approved.count > 0}
                {#if tally.approved.settled > 0}<Profit amount={tally.approved.profit} />{/if}
                <p class="note">{settledOf(tally.approved)}</p>
              {:else}–{/if}
            </td>
            {@render refused(tally.rejected)}
            {@render refused(tally.expired)}
          {/snippet}
        </Table>
      {:else}<Empty>No order has been decided yet.</Empty>{/if}
    </Panel>
    <Panel title="Latest refusals" flush>
      {#if refusals.length > 0}
        <Table items={refusals} keyOf={({ id }) => id} columns={['Request', 'Decision', '#Hypothetically']}>
          {#snippet cells({ id, summary, decidedBy, reason, hypotheticalProfit })}
            <td><a href={workspace.href('inbox', id)}>{summary}</a></td>
            <td class="wide muted">{decidedBy ? `${decidedBy.name}: ${reason}` : 'It expired.'}</td>
            <td>
              {#if hypotheticalProfit === null}<span class="muted">Not settled</span>{:else}<Saving
                  {hypotheticalProfit}
                />{/if}
            </td>
          {/snippet}
        </Table>
      {:else}<Empty>No order has been rejected or has expired.</Empty>{/if}
    </Panel>
  {/snippet}
</Loaded>
