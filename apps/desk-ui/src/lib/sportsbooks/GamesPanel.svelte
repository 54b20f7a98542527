<script lang="ts">
  import { dataOf } from '../api/client.ts';
  import { useWorkspace } from '../company/workspace.ts';
  import { cents, percent } from '../format/numbers.ts';
  import { dayAndMinute } from '../format/time.ts';
  import { labelOf } from '../format/words.ts';
  import { LivePages } from '../live/pages.svelte.ts';
  import MarketLink from '../markets/MarketLink.svelte';
  import Badge from '../ui/Badge.svelte';
  import Paged from '../ui/Paged.svelte';
  import Panel from '../ui/Panel.svelte';
  import Table from '../ui/Table.svelte';
  import When from '../ui/When.svelte';
  import MatchDialog from './MatchDialog.svelte';
  import type { GameMatch } from './types.ts';

  const workspace = useWorkspace();
  let only = $state<'matched' | ''>('matched');
  const games = new LivePages(
    ['odds', 'market'],
    (paging) =>
      dataOf(workspace.api.GET('/games', { params: { query: { ...paging, only: only || undefined } } })),
    { size: 20, key: () => only, restMs: 2_000 },
  );
  let matching = $state.raw<Partial<GameMatch & { gameId: string }>>();

  /** How far the consensus lies outside the market's quotes. */
  function gapOf({ consensus, bid, ask }: GameMatch): string {
    if (!consensus?.fresh) return '–';
    if (ask && consensus.probability > Number(ask))
      return `${cents(consensus.probability - Number(ask))} above`;
    if (bid && consensus.probability < Number(bid))
      return `${cents(Number(bid) - consensus.probability)} below`;
    return 'None';
  }
</script>

<Panel title="Games" flush>
  {#snippet aside()}
    <select aria-label="Games shown" bind:value={only}>
      <option value="matched">With a market</option>
      <option value="">All</option>
    </select>
    {#if workspace.can('work')}<button onclick={() => (matching = {})}>Match a market</button>{/if}
  {/snippet}
  <Paged
    pages={games}
    empty={only ? "None of the desk's markets is matched to a game." : 'No game has been listed.'}
  >
    {#snippet children(items)}
      <Table
        items={items.flatMap((game) =>
          (game.markets.length > 0 ? game.markets : [undefined]).map((match) => ({ game, match })),
        )}
        keyOf={({ game, match }) => `${game.id} ${match?.market}`}
        columns={['Game', 'Market', '#Consensus', '#Bid', '#Ask', '#Gap', '']}
      >
        {#snippet cells({ game, match })}
          <td>
            {game.away} at {game.home}
            <p class="note">{dayAndMinute(game.startsAt)} UTC</p>
          </td>
          <td class="wide">
            {#if match}
              <MarketLink of={match} />
              <p class="note">
                {labelOf(match.market.split(':')[0]!)}. YES is {match.pick}{match.byPerson
                  ? ', as a person said'
                  : ''}.
              </p>
            {:else}
              <span class="muted">None</span>
            {/if}
          </td>
          <td>
            {#if match?.consensus}
              {#if !match.consensus.fresh}<Badge>Stale</Badge>{/if}
              {percent(match.consensus.probability)}
              <p class="note">
                {match.consensus.books === 1 ? '1 book' : `${match.consensus.books} books`},
                <When at={match.consensus.readAt} relative />
              </p>
            {:else}–{/if}
          </td>
          <td>{match?.bid ? cents(match.bid) : '–'}</td>
          <td>{match?.ask ? cents(match.ask) : '–'}</td>
          <td>{match ? gapOf(match) : '–'}</td>
          <td>
            {#if workspace.can('work')}
              <button onclick={() => (matching = { ...match, gameId: game.id })}>
                {match ? 'Correct' : 'Match'}
              </button>
            {/if}
          </td>
        {/snippet}
      </Table>
    {/snippet}
  </Paged>
</Panel>

{#if matching}<MatchDialog known={matching} onclose={() => (matching = undefined)} />{/if}
