import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { describeCash, formatCash, ONE, type Cash } from '#base/money/index.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import type { Market } from '#markets/market.ts';
import { otherOutcome, type Outcome } from '#markets/order.ts';
import { bestOdds } from '#strategies/sportsbooks/consensus.ts';
import { hedgeFor } from '#strategies/sportsbooks/hedge.ts';
import { describePick, oppositeOf } from '#strategies/sportsbooks/pick.ts';
import { describeOdds, returnOf, type ExactOdds } from '#strategies/sportsbooks/quoted-odds.ts';
import { heldAsLeg } from '../baskets/basket.ts';
import { readDesk } from '../desks/desk.ts';
import { closeBetTicket, openBetTicket } from './bet-tickets.ts';
import { readComingMatches, type Match } from './games.ts';
import { oddsReader, type SourceSettings } from './source.ts';
import { stakeRoomIn } from './stake-room.ts';

const MINUTE_MS = 60_000;

export interface Offer {
  readonly book: string;
  readonly odds: ExactOdds;
  /** The odds as they are stored and shown. */
  readonly quoted: string;
  /** What to bet on, as a slip has it. */
  readonly slip: string;
}

/** The best fresh odds on the bet that wins when a matched market's `outcome` does. */
export function offerOn({ pick, game }: Match, outcome: Outcome, maxAgeMinutes: number): Offer | undefined {
  const wanted = outcome === 'yes' ? pick : oppositeOf(pick, game);
  const best = wanted && Date.now() < game.readAtMs + maxAgeMinutes * MINUTE_MS && bestOdds(wanted, game);
  if (!best) return undefined;
  return {
    book: best.book,
    odds: { returned: Math.round(best.odds * ONE), staked: ONE },
    quoted: best.odds.toFixed(2),
    slip: `${describePick(wanted, game)} (${game.away} at ${game.home})`,
  };
}

interface WantedBet {
  readonly market: Market;
  readonly outcome: Outcome;
  readonly stake: Cash;
  readonly offer: Offer;
  readonly reason: string;
}

/** Opens the ticket that asks a person to place a bet, and gives the bet's id. */
export async function askForBet(
  change: Change,
  { market, outcome, stake, offer, reason }: WantedBet,
): Promise<string> {
  const { db, companyId } = change;
  const toReturn = returnOf(stake, offer.odds);
  const terms = { market: market.id, outcome, book: offer.book, odds: offer.quoted, stake, toReturn };
  const { id } = await db
    .insertInto('bets')
    .values({ id: newId(), companyId, ...terms, status: 'wanted' })
    .onConflict((key) => key.doNothing())
    .returning('id')
    .executeTakeFirstOrThrow(() => new Refusal('conflict', 'A ticket for this bet is already open.'));
  const { mode } = await readDesk(change);
  const body = [
    ...(mode === 'live' ? [] : [`This is a ${mode} desk. Record the bet without placing it.`]),
    `Bet ${describeCash(stake)} on ${offer.slip} at ${offer.book}, at odds of ${describeOdds(offer.odds)} or better. It returns ${describeCash(toReturn)}, and should win when "${market.title}" resolves ${outcome.toUpperCase()}.`,
    reason,
    "Check the sportsbook's rules against the market's, place the bet yourself, and record it on the Sportsbooks page, which closes this ticket. To decline, cancel this ticket.",
  ];
  const title = `Place a bet at ${offer.book}: ${offer.slip}`;
  const ticketId = await openBetTicket(change, id, { title, body: body.join('\n\n') });
  await db.updateTable('bets').set({ ticketId }).where('id', '=', id).execute();
  return id;
}

/** Asks for the sportsbook leg wherever one would lock in a profit on a position. It asks once for each. */
export async function askForHedges(change: Change, { maxAgeMinutes }: SourceSettings): Promise<void> {
  const { db, companyId } = change;
  const matches = new Map((await readComingMatches(change)).map((match) => [match.market, match]));
  const positions = await db
    .selectFrom('positions')
    .innerJoin('markets', (join) =>
      join.onRef('markets.companyId', '=', 'positions.companyId').onRef('markets.id', '=', 'marketId'),
    )
    .select(['terms as market', 'outcome as held', 'size', 'cost', 'fees'])
    .where('positions.companyId', '=', companyId)
    .where(sql<boolean>`market_id = any(${[...matches.keys()]})`)
    .execute();
  if (positions.length === 0) return;
  const baskets = await db
    .selectFrom('baskets')
    .select(['legs', 'status', 'progress'])
    .where((row) => row.and({ companyId, isOpen: true }))
    .execute();
  for (const { market, held, size, cost, fees } of positions) {
    const outcome = otherOutcome(held);
    const offer = offerOn(matches.get(market.id)!, outcome, maxAgeMinutes);
    if (!offer) continue;
    const bets = await db
      .selectFrom('bets')
      .select(['status', 'toReturn'])
      .where((row) => row.and({ companyId, market: market.id, outcome }))
      .execute();
    if (bets.some(({ status }) => status !== 'open' && status !== 'recorded')) continue;
    // A second hedge of the same contracts would be a bet on the game.
    const covered =
      bets.reduce((sum, { toReturn }) => sum + toReturn, 0) +
      baskets.reduce((sum, basket) => sum + heldAsLeg(basket, market.id, held), 0) +
      (positions.find((each) => each.market.id === market.id && each.held === outcome)?.size ?? 0);
    const stakeMax = await stakeRoomIn(change, market);
    const hedge = hedgeFor({ size, paid: cost + fees, covered, odds: offer.odds, stakeMax });
    if (!hedge) continue;
    const reason = `The desk holds ${held.toUpperCase()} there. Together they make ${describeCash(hedge.profit)} after fees at either result, if both settle alike.`;
    const id = await askForBet(change, { market, outcome, stake: hedge.stake, offer, reason });
    const data = { market: market.id, outcome, stake: formatCash(hedge.stake), reason };
    change.record('bets.request', { subject: `bet:${id}`, data });
  }
}

/** A bet is no longer wanted once its ticket is closed, its game has begun, or the desk would not ask for it now. */
export async function dropLapsedBets(core: Core): Promise<void> {
  const { rows } = await sql<{ id: string; companyId: string; reason: string }>`
    select * from (
      select bets.id, bets.company_id, case
        when tickets.status in ('done', 'cancelled') then 'Its ticket was closed.'
        when games.starts_at <= now() then 'The game has begun.'
        when markets.status in ('closed', 'settled') then 'The market has closed.'
        when desks.state <> 'active' then 'The desk is taking no new risk.'
        when desks.paused -> 'markets' @> to_jsonb(bets.market) then 'The market is paused.'
        -- The rest is for the hedges that the desk asked for by itself.
        when tickets.created_by ->> 'kind' <> 'system' then null
        when games.id is null then 'The game is no longer listed.'
        when coalesce(held.size, 0) < to_return then 'The position that it would hedge has shrunk.'
      end as reason
      from bets
      join tickets on tickets.id = ticket_id
      join desks on desks.company_id = bets.company_id
      join markets on (markets.company_id, markets.id) = (bets.company_id, bets.market)
      left join game_matches as matches on (matches.company_id, matches.market) = (bets.company_id, bets.market)
      left join games on (games.company_id, games.id) = (bets.company_id, game_id)
      left join positions as held
        on (held.company_id, held.market_id) = (bets.company_id, bets.market) and held.outcome <> bets.outcome
      where bets.status = 'wanted'
    ) as wanted where reason is not null
  `.execute(core.db);
  for (const { id, companyId, reason } of rows)
    await makeChange(core, companyId, oddsReader, (change) => dropWantedBets(change, { id }, reason));
}

export async function dropWantedBets(
  change: Change,
  which: { id: string } | { market: string },
  reason: string,
): Promise<void> {
  const dropped = await change.db
    .updateTable('bets')
    .set({ status: 'dropped' })
    .where((row) => row.and({ ...which, companyId: change.companyId, status: 'wanted' }))
    .returning(['id', 'ticketId'])
    .execute();
  for (const bet of dropped) {
    change.record('bets.drop', { subject: `bet:${bet.id}`, data: { reason } });
    await closeBetTicket(change, bet, 'cancelled');
  }
}
