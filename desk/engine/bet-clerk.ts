import type { Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import { describeCash, formatCash, ONE, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { mirrorPrice, otherOutcome, type Outcome } from '#markets/order.ts';
import type { Bets } from '#risk/bets.ts';
import type { Posting } from '#risk/index.ts';
import { closeBetTicket, openBetTicket } from '../sportsbooks/bet-tickets.ts';
import type { BetResult } from '../sportsbooks/tables.ts';
import type { Batch } from './batch.ts';

interface Grade {
  readonly result: BetResult;
  /** All that came back, the stake included. */
  readonly payout: Cash;
}

/** A person has recorded a bet, or said how it ended. */
export interface BetMessage {
  readonly kind: 'bet';
  readonly betId: string;
  readonly grade?: Grade;
}

type BetRow = Selectable<Tables['bets']>;

const isAboutBet = (message: { kind: string }): message is BetMessage => message.kind === 'bet';

/** Gives the open bets, having put them and the profit of the settled ones into `bets`. */
export async function restoreBets({ db, companyId }: InCompany, bets: Bets): Promise<BetRow[]> {
  const booked = await db
    .selectFrom('bets')
    .innerJoin('markets', (join) =>
      join.onRef('markets.companyId', '=', 'bets.companyId').onRef('markets.id', '=', 'market'),
    )
    .selectAll('bets')
    .select('terms')
    .where('bets.companyId', '=', companyId)
    .where('bookings', '>', 0)
    .execute();
  const open = booked.filter(({ status }) => status === 'open');
  bets.restore(
    open.map(({ id, terms, stake }) => ({ id, market: terms, stake })),
    booked.reduce((sum, { payout, stake }) => sum + (payout ?? stake) - stake, 0),
  );
  return open;
}

/** Books the bets that people record. A bet settles with its market, and a person can correct that. */
export class BetClerk {
  readonly #bets: Bets;
  readonly #batch: () => Batch;
  readonly #open: Map<string, BetRow>;
  readonly #unstored = new Map<string, BetRow>();
  /** Open bets whose market has settled between 0 and 1. */
  readonly #ungraded = new Set<string>();

  constructor(bets: Bets, batch: () => Batch, open: readonly BetRow[]) {
    this.#bets = bets;
    this.#batch = batch;
    this.#open = new Map(open.map((bet) => [bet.id, bet]));
  }

  /** The contracts of an outcome that open bets on the other one would pay for. */
  hedging(marketId: string, outcome: Outcome): Size {
    return this.#bets
      .openIn(marketId)
      .map(({ id }) => this.#open.get(id)!)
      .reduce((sum, bet) => sum + (bet.outcome === otherOutcome(outcome) ? bet.toReturn : 0), 0);
  }

  /** Before the batch's verdicts, so that they count a new bet. */
  async hear(company: InCompany, messages: readonly { kind: string }[], nowMs: number): Promise<void> {
    for (const { betId, grade } of messages.filter(isAboutBet)) {
      const bet = this.#unstored.get(betId) ?? (await this.#read(company, betId));
      if (bet.status === 'recorded') await this.#place(company, bet, nowMs);
      if (grade) this.#grade(this.#unstored.get(betId) ?? bet, grade, nowMs);
    }
  }

  /** At the same moment as the market's positions, or the two sides of a hedge would show as a loss between. */
  settle(marketId: string, { payout, atMs }: { payout: Price; atMs: number }): void {
    for (const { id } of this.#bets.openIn(marketId)) {
      const bet = this.#open.get(id)!;
      const paid = mirrorPrice(bet.outcome, payout);
      if (paid === ONE) this.#grade(bet, { result: 'won', payout: bet.toReturn }, atMs);
      else if (paid === 0) this.#grade(bet, { result: 'lost', payout: 0 }, atMs);
      else if (bet.ticketId === null) this.#ungraded.add(id);
    }
  }

  async store(change: Change): Promise<void> {
    for (const id of this.#ungraded) await this.#askHowItEnded(change, id);
    for (const { id, status, payout, bookings, ticketId } of this.#unstored.values()) {
      await change.db
        .updateTable('bets')
        .set({ status, payout, bookings, ticketId })
        .where('id', '=', id)
        .execute();
      if (ticketId !== null && status !== 'open') await closeBetTicket(change, { id, ticketId }, 'done');
    }
    this.#ungraded.clear();
    this.#unstored.clear();
  }

  async #askHowItEnded(change: Change, id: string): Promise<void> {
    const bet = this.#open.get(id);
    if (!bet) return;
    const ticketId = await openBetTicket(change, id, {
      title: `Say how the bet of ${describeCash(bet.stake)} at ${bet.book} ended`,
      body: `${bet.market} paid neither side in full, so it does not tell how the bet ended. Settle the bet on the Sportsbooks page. Until then it counts in exposure.`,
    });
    for (const kept of [this.#open, this.#unstored]) kept.set(id, { ...bet, ticketId });
  }

  #read({ db, companyId }: InCompany, id: string): Promise<BetRow> {
    return db
      .selectFrom('bets')
      .selectAll()
      .where((row) => row.and({ companyId, id }))
      .executeTakeFirstOrThrow();
  }

  async #place({ db, companyId }: InCompany, recorded: BetRow, nowMs: number): Promise<void> {
    const { id, market, stake } = recorded;
    const stored = await db
      .selectFrom('markets')
      .select(['terms', 'payout'])
      .where((row) => row.and({ companyId, id: market }))
      .executeTakeFirstOrThrow();
    const postings = this.#bets.place({ id, market: stored.terms, stake });
    this.#open.set(id, this.#book({ ...recorded, status: 'open' }, postings, nowMs));
    this.#batch().record('bets.book', { subject: `bet:${id}`, data: { market, stake: formatCash(stake) } });
    // A bet can be recorded after its market has settled, even in this very batch.
    const payout = this.#batch().markets.find((row) => row.id === market)?.payout ?? stored.payout;
    if (payout !== null) this.settle(market, { payout, atMs: nowMs });
  }

  #grade(bet: BetRow, { result, payout }: Grade, atMs: number): void {
    if (bet.status === result && bet.payout === payout) return;
    const postings = this.#open.delete(bet.id)
      ? this.#bets.settle(bet.market, bet.id, payout)
      : this.#bets.correct(payout - bet.payout!);
    this.#book({ ...bet, status: result, payout }, postings, atMs);
    const data = { result, payout: formatCash(payout), profit: formatCash(payout - bet.stake) };
    this.#batch().record('bets.bookResult', { subject: `bet:${bet.id}`, data });
  }

  #book(bet: BetRow, postings: Posting[], atMs: number): BetRow {
    const booked = { ...bet, bookings: bet.bookings + 1 };
    const batch = this.#batch();
    batch.journal.push({ cause: `bet:${bet.id}:${booked.bookings}`, at: new Date(atMs), postings });
    batch.wake('risk', 'bet', `bet:${bet.id}`);
    this.#unstored.set(bet.id, booked);
    return booked;
  }
}
