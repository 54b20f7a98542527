<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { dollars } from '../format/numbers.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import Badge from '../ui/Badge.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Profit from '../ui/Profit.svelte';
  import Table from '../ui/Table.svelte';
  import type { Tone } from '../ui/tone.ts';
  import BetDialog from './BetDialog.svelte';
  import SettleDialog from './SettleDialog.svelte';
  import type { Bet } from './types.ts';

  const statuses: Record<Bet['status'], [label: string, tone: Tone]> = {
    wanted: ['To be placed', 'warn'],
    dropped: ['Not placed', 'neutral'],
    recorded: ['Being booked', 'accent'],
    open: ['Open', 'accent'],
    won: ['Won', 'good'],
    lost: ['Lost', 'bad'],
    push: ['Push', 'neutral'],
    void: ['Void', 'neutral'],
    'cashed-out': ['Cashed out', 'neutral'],
  };

  const workspace = useWorkspace();
  const bets = new LivePages(['bet'], (query) => dataOf(workspace.api.GET('/bets', { params: { query } })), {
    size: 10,
  });
  let recording = $state.raw<Partial<Bet>>();
  let settling = $state.raw<Bet>();
</script>

<Panel title="Bets" flush>
  {#snippet aside()}
    {#if workspace.can('trade')}<button onclick={() => (recording = {})}>Record a bet</button>{/if}
  {/snippet}
  <Paged pages={bets} empty="No bet has been asked for or recorded.">
    {#snippet children(items)}
      <Table
        {items}
        keyOf={({ id }) => id}
        columns={['Wins on', 'Sportsbook', '#Odds', '#Stake', '#Returns', '#Profit', 'Status', '']}
      >
        {#snippet cells(bet)}
          {const [label, tone] = $derived(statuses[bet.status])}
          <td><strong>{bet.outcome.toUpperCase()}</strong> <MarketLink of={bet} /></td>
          <td class="muted">{bet.book}</td>
          <td>{bet.odds}</td>
          <td>{dollars(bet.stake)}</td>
          <td>{dollars(bet.payout ?? bet.toReturn)}</td>
          <td>
            {#if bet.payout === null}–{:else}<Profit amount={Number(bet.payout) - Number(bet.stake)} />{/if}
          </td>
          <td>
            <Badge {tone}>{label}</Badge>
            {#if bet.ticketId}<a class="link" href={workspace.href('tickets', bet.ticketId)}>Ticket</a>{/if}
          </td>
          <td>
            {#if workspace.can('trade') && (bet.status === 'wanted' || bet.status === 'dropped')}
              <button class={{ primary: bet.status === 'wanted' }} onclick={() => (recording = bet)}>
                Record
              </button>
            {:else if workspace.can('trade')}
              <button onclick={() => (settling = bet)}>{bet.payout === null ? 'Settle' : 'Correct'}</button>
            {/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>

{#if recording}<BetDialog known={recording} onclose={() => (recording = undefined)} />{/if}
{#if settling}<SettleDialog bet={settling} onclose={() => (settling = undefined)} />{/if}
