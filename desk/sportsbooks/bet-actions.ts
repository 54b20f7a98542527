import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { CENT, describeCash, ONE, type Cash } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { cash, cashInput, clientId, id, requiredText, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can, type Permission } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import type { Market, MarketStatus } from '#markets/market.ts';
import { outcomes, type Outcome } from '#markets/order.ts';
import { readQuotedOdds, returnOf, type ExactOdds } from '#strategies/sportsbooks/quoted-odds.ts';
import { tellEngine } from '../engine/inbox.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { closeBetTicket } from './bet-tickets.ts';
import { readComingMatches } from './games.ts';
import { lockSource } from './source.ts';
import { stakeRoomIn } from './stake-room.ts';
import { betResults, betStatuses, type BetResult } from './tables.ts';
import { askForBet, offerOn, type Offer } from './wanted-bets.ts';

const STAKE_MAX: Cash = 1_000_000 * ONE;

/** What happened at a sportsbook is known only to the person who was there. */
const canRecordBets = {
  name: 'bets.record',
  levels: ['owner', 'trader'],
  agents: 'never',
} as const satisfies Permission;

const betSchema = z
  .object({
    id,
    market: z.string(),
    marketTitle: z.string(),
    outcome: z.enum(outcomes),
    book: z.string(),
    odds: z.string(),
    stake: cash,
    toReturn: cash.describe('What a win pays, the stake included.'),
    status: z
      .enum(betStatuses)
      .describe('`wanted` waits for a person, and `recorded` for the engine to book it.'),
    payout: cash.nullable().describe('What came back, once it has settled.'),
    ticketId: id.nullable(),
    createdAt: time,
  })
  .meta({ id: 'Bet' });

const betFields = {
  clientId: clientId.optional(),
  market: marketId,
  outcome: z.enum(outcomes).describe("The market's outcome on which the bet wins."),
  stake: cashInput.refine(
    (amount) => amount > 0 && amount <= STAKE_MAX && amount % CENT === 0,
    'must be whole cents, from 0.01 to 1000000',
  ),
  book: requiredText(80),
  odds: requiredText(20).describe('American (`+150`, `-110`), decimal (`2.50`) or fractional (`3/2`).'),
};

const title = marketTitleOf('bets');

function readBet({ db, companyId }: InCompany, betId: string): Promise<z.output<typeof betSchema>> {
  return db
    .selectFrom('bets')
    .selectAll()
    .select(title)
    .where((row) => row.and({ companyId, id: betId }))
    .executeTakeFirstOrThrow(notFound('bet'));
}

function readMarket(
  { db, companyId }: InCompany,
  market: string,
): Promise<{ terms: Market; status: MarketStatus }> {
  return db
    .selectFrom('markets')
    .select(['terms', 'status'])
    .where((row) => row.and({ companyId, id: market }))
    .executeTakeFirstOrThrow(() => invalidField('market', 'this desk has no such market'));
}

function oddsIn(quoted: string): ExactOdds {
  const odds = readQuotedOdds(quoted);
  if (typeof odds === 'string') throw invalidField('odds', odds);
  return odds;
}

const listBets = defineQuery({
  name: 'bets.list',
  summary: 'List the sportsbook bets that are wanted, open or settled',
  route: 'GET /bets',
  access: can.read,
  input: z.strictObject({ ...paging, status: z.enum(betStatuses).optional() }),
  output: pageOf(betSchema),
  handler: ({ db, companyId }, { status, ...page }) =>
    readPage(
      db
        .selectFrom('bets')
        .selectAll()
        .select(title)
        .where((row) => row.and({ companyId, status })),
      page,
    ),
});

async function bestOffer(
  company: InCompany,
  market: string,
  outcome: Outcome,
  maxAgeMinutes: number,
): Promise<Offer> {
  const [match] = await readComingMatches(company, market);
  const offer = match && offerOn(match, outcome, maxAgeMinutes);
  if (!offer)
    throw invalidField('odds', 'no fresh odds are known for this bet, so give the book and the odds');
  return offer;
}

const requestBet = defineCommand({
  name: 'bets.request',
  summary:
    'Open a ticket that asks a person to place a bet. Without a book and odds, it names the best known',
  route: 'POST /bets/requests',
  creates: true,
  access: canOnDesk.trade,
  subject: 'bet',
  input: z.strictObject({ ...betFields, reason: requiredText(2_000) }).partial({ book: true, odds: true }),
  output: betSchema,
  async handler(change, { market: named, outcome, stake, book, odds, reason }) {
    const { terms: market, status } = await readMarket(change, named);
    if (status !== 'open') throw new Refusal('conflict', `The market is ${status}.`);
    if ((book === undefined) !== (odds === undefined))
      throw invalidField('odds', 'give both the book and the odds, or neither');
    const { maxAgeMinutes } = await lockSource(change);
    const offer =
      book !== undefined && odds !== undefined
        ? {
            book: book.trim(),
            odds: oddsIn(odds),
            quoted: odds.trim(),
            slip: `${outcome.toUpperCase()} of ${market.title}`,
          }
        : await bestOffer(change, named, outcome, maxAgeMinutes);
    const room = await stakeRoomIn(change, market);
    if (stake > room)
      throw new Refusal(
        'conflict',
        `stake: the desk's state and limits leave room for ${describeCash(room)} here`,
      );
    return readBet(change, await askForBet(change, { market, outcome, stake, offer, reason }));
  },
});

const recordBet = defineCommand({
  name: 'bets.record',
  summary: 'Record a bet that was placed by hand, which closes any ticket for it. No limit refuses it',
  route: 'POST /bets',
  creates: true,
  access: canRecordBets,
  subject: 'bet',
  input: z.strictObject(betFields),
  output: betSchema,
  async handler(change, { market, outcome, stake, book, odds }) {
    const { db, companyId } = change;
    await readMarket(change, market);
    const toReturn = returnOf(stake, oddsIn(odds));
    const placed = {
      book: book.trim(),
      odds: odds.trim(),
      stake,
      toReturn,
      status: 'recorded',
      ticketId: null,
    } as const;
    const wanted = await db
      .selectFrom('bets')
      .select(['id', 'ticketId'])
      .where((row) => row.and({ companyId, market, outcome, status: 'wanted' }))
      .forUpdate()
      .executeTakeFirst();
    const betId = wanted?.id ?? newId();
    await db
      .insertInto('bets')
      .values({ id: betId, companyId, market, outcome, ...placed })
      .onConflict((key) => key.column('id').doUpdateSet(placed))
      .execute();
    if (wanted) await closeBetTicket(change, wanted, 'done');
    await tellEngine(change, { kind: 'bet', betId });
    return readBet(change, betId);
  },
});

function payoutOf(bet: { stake: Cash; toReturn: Cash }, result: BetResult, given: Cash | undefined): Cash {
  if (result !== 'won' && result !== 'cashed-out') {
    if (given !== undefined) throw invalidField('payout', 'is only for a bet that was won or cashed out');
    return result === 'lost' ? 0 : bet.stake;
  }
  if (given === undefined && result === 'cashed-out')
    throw invalidField('payout', 'is required for a cash-out');
  // Boosts and rounding pay a little more than the odds. Much more is a slip of the hand, which would hide losses.
  if (given !== undefined && given > 2 * bet.toReturn)
    throw invalidField('payout', `is more than twice the ${describeCash(bet.toReturn)} that the odds return`);
  return given ?? bet.toReturn;
}

const settleBet = defineCommand({
  name: 'bets.settle',
  summary: 'Say how a bet ended, or correct that. The engine books only the difference',
  route: 'POST /bets/:id/settle',
  access: canRecordBets,
  subject: 'bet',
  input: z.strictObject({
    id,
    result: z.enum(betResults).describe('`void` also takes back a bet that was recorded by mistake.'),
    payout: cashInput
      .optional()
      .describe('All that came back, for a cash-out or a win that paid another sum.'),
  }),
  output: z.object({ id, result: z.enum(betResults), payout: cash }),
  async handler(change, { id: betId, result, payout }) {
    const bet = await readBet(change, betId);
    if (bet.status === 'wanted' || bet.status === 'dropped')
      throw new Refusal('conflict', 'This bet has not been recorded.');
    const grade = { result, payout: payoutOf(bet, result, payout) };
    await tellEngine(change, { kind: 'bet', betId, grade });
    return { id: betId, ...grade };
  },
});

export const betActions = [listBets, requestBet, recordBet, settleBet];
