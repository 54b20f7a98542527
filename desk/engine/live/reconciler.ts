import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { CENT, formatCash, mulDiv, ONE, type Cash, type Size } from '#base/money/index.ts';
import type { VenueAccount } from '#connectors/venue/connection.ts';
import { venueNames, venueOf, type Venue } from '#markets/venues.ts';
import { accounts, type Posting } from '#risk/index.ts';
import { differenceSchema } from '../../venues/venue.ts';
import type { Floor } from '../floor.ts';
import type { Statement } from './account-reader.ts';
import { differencesBetween, LastingDifferences, type Difference } from './differences.ts';

/** Polymarket does not state a fill's fee, and Kalshi rounds a payout down to the cent. */
const ROUNDING_PER_BOOKING: Cash = CENT;
const TRANSFER_MIN: Cash = ONE;

function describe(difference: Difference): string {
  const { ours, theirs } = z.encode(differenceSchema, difference);
  if (difference.kind === 'cash') return `Cash: the ledger has $${ours}, and the venue $${theirs}.`;
  return `${difference.outcome.toUpperCase()} in ${difference.marketId}: the ledger has ${ours}, and the venue ${theirs}.`;
}

/** Compares the ledger with a venue's statements. It books what it can explain, and raises the rest. */
export class Reconciler {
  /** Those that have outlasted the venue's read lag. They block new risk there. */
  unexplained: readonly Difference[];
  readonly #venue: Venue;
  readonly #account: Pick<VenueAccount, 'readLagMs' | 'dust'>;
  readonly #floor: Floor;
  readonly #ignored: ReadonlySet<string>;
  readonly #lasting = new LastingDifferences();
  #latest: Statement | undefined;
  /** Fills and settlements since cash last agreed. */
  #bookings: number;

  constructor(
    venue: Venue,
    account: Pick<VenueAccount, 'readLagMs' | 'dust'>,
    floor: Floor,
    stored: { ignored: ReadonlySet<string>; unexplained: readonly Difference[]; bookings: number },
  ) {
    this.#venue = venue;
    this.#account = account;
    this.#floor = floor;
    this.#ignored = stored.ignored;
    this.unexplained = stored.unexplained;
    this.#bookings = stored.bookings;
  }

  get bookings(): number {
    return this.#bookings;
  }

  noteBookings(count: number): void {
    this.#bookings += count;
  }

  /** `inDoubt` is the size, by market, of the orders and fills whose fate is open. Gives whether all else agrees. */
  compare(statement: Statement, inDoubt: ReadonlyMap<string, Size>, nowMs: number): boolean {
    const { risk } = this.#floor;
    this.#latest = statement;
    this.#collectWinnings(statement, nowMs);

    const settled = new Set(statement.markets.filter(({ result }) => result).map(({ market }) => market.id));
    const counts = ({ marketId }: { marketId: string }): boolean =>
      venueOf(marketId) === this.#venue && !this.#ignored.has(marketId) && !settled.has(marketId);
    const ours = { cash: risk.cash(this.#venue), positions: risk.positions().filter(counts) };
    const all = differencesBetween(
      ours,
      { ...statement, positions: statement.positions.filter(counts) },
      this.#account.dust,
    );
    // A contract moves at most a dollar and its fee.
    const cashInDoubt = 1.1 * inDoubt.values().reduce((sum, size) => sum + size, 0);
    const isExcused = (each: Difference, cashMax = cashInDoubt): boolean =>
      each.kind === 'cash' ? Math.abs(each.theirs - each.ours) <= cashMax : inDoubt.has(each.marketId);
    const lasting = this.#lasting
      .sift(all, this.#account.readLagMs, statement.atMs, nowMs)
      .filter((each) => !isExcused(each));

    const [only] = lasting;
    const standsAlone = all.length === 1 && inDoubt.size === 0;
    const isExplained =
      standsAlone && only?.kind === 'cash' && this.#explainCash(only.theirs - only.ours, nowMs);
    if (all.length === 0 || isExplained) {
      if (this.unexplained.length > 0) this.#floor.batch.record('venues.agree', { subject: this.#subject });
      this.unexplained = [];
      this.#bookings = 0;
      return true;
    }
    const isTrifling = (each: Difference): boolean => isExcused(each, cashInDoubt + this.#roundingMax);
    if (lasting.some((each) => !isTrifling(each))) this.#raise(lasting);
    return all.every(isTrifling) && this.unexplained.length === 0;
  }

  /** A person has said that the venue is right. Only differences that are still those they saw are booked. */
  acceptVenueFigures(
    { differences: seen, isTransfer }: { differences: readonly Difference[]; isTransfer: boolean },
    nowMs: number,
  ): void {
    const { risk, board, batch } = this.#floor;
    const standing = this.unexplained.filter((each) =>
      seen.some((other) => describe(other) === describe(each)),
    );
    for (const difference of standing) {
      const before = risk.equity();
      let postings: readonly Posting[];
      if (difference.kind === 'cash') {
        postings = risk.moveCash(
          this.#venue,
          difference.theirs - difference.ours,
          isTransfer ? accounts.capital : accounts.unexplained,
        );
      } else {
        const { marketId, outcome, ours, theirs } = difference;
        const listing = board.get(marketId);
        const held = risk.position(marketId, outcome);
        const basis =
          this.#latest?.positions.find((each) => each.marketId === marketId && each.outcome === outcome) ??
          held;
        if (!listing || !basis) continue;
        const size = Math.max(0, (held?.size ?? 0) + theirs - ours);
        const booking = risk.restate(
          listing,
          { outcome, size, cost: mulDiv(basis.cost, size, basis.size, 'up') },
          accounts.unexplained,
        );
        batch.notePositions(booking.positions);
        postings = booking.postings;
      }
      // The correction is no trading loss of today's.
      this.#floor.losses.shift(risk.equity() - before);
      this.#book('ledger.correct', postings, z.encode(differenceSchema, difference), nowMs);
      this.unexplained = this.unexplained.filter((each) => each !== difference);
    }
  }

  get #roundingMax(): Cash {
    return Math.min(TRANSFER_MIN - 1, this.#bookings * ROUNDING_PER_BOOKING);
  }

  get #subject(): string {
    return `venue:${this.#venue}`;
  }

  /** Winnings become cash when the venue no longer shows their position. */
  #collectWinnings({ positions }: Statement, nowMs: number): void {
    const { risk } = this.#floor;
    for (const [marketId, amount] of risk.owed()) {
      if (venueOf(marketId) !== this.#venue || positions.some((each) => each.marketId === marketId)) continue;
      this.#book(
        'ledger.collect',
        risk.collect(this.#venue, marketId),
        { market: marketId, amount: formatCash(amount) },
        nowMs,
      );
      this.#bookings++;
    }
  }

  /** With every position agreeing, a trifle is rounding, and a move while we booked nothing is a transfer. */
  #explainCash(amount: Cash, nowMs: number): boolean {
    const { risk, losses } = this.#floor;
    if (this.unexplained.length > 0) return false;
    const data = { amount: formatCash(amount) };
    if (Math.abs(amount) <= this.#roundingMax) {
      this.#book('ledger.round', risk.moveCash(this.#venue, amount, accounts.fees), data, nowMs);
      return true;
    }
    if (this.#bookings > 0 || Math.abs(amount) < TRANSFER_MIN) return false;
    losses.shift(amount);
    this.#book('ledger.transfer', risk.deposit(this.#venue, amount), data, nowMs);
    return true;
  }

  #raise(lasting: readonly Difference[]): void {
    const isNew = this.unexplained.length === 0;
    this.unexplained = lasting;
    if (!isNew) return;
    const { batch } = this.#floor;
    const title = `The ledger and ${venueNames[this.#venue]} disagree`;
    batch.record('venues.disagree', {
      subject: this.#subject,
      data: { differences: z.encode(z.array(differenceSchema), [...lasting]) },
    });
    batch.alarm = { code: 'UNRECONCILED', message: `${title}.` };
    const advice =
      "The whole desk may only reduce until a person resumes it, and it takes no new risk at this venue until they agree. Look at the account's history, and if the venue is right, accept its figures on the venues page.";
    batch.tickets.push({
      title,
      body: [...lasting.map(describe), '', advice].join('\n'),
      cause: this.#subject,
    });
  }

  #book(action: string, postings: readonly Posting[], data: object, nowMs: number): void {
    const { batch } = this.#floor;
    batch.journal.push({
      cause: `${action.replace('ledger.', '')}:${newId()}`,
      at: new Date(nowMs),
      postings,
    });
    batch.record(action, { subject: this.#subject, data });
  }
}
