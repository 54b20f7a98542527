import { z } from 'zod';
import { newId } from '#base/ids.ts';
import { CENT, formatCash, mulDiv, ONE, type Cash } from '#base/money/index.ts';
import type { VenueAccount } from '#connectors/venue/connection.ts';
import { venueOf, type Venue } from '#markets/venues.ts';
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
    stored: { ignored: readonly string[]; unexplained: readonly Difference[]; bookings: number },
  ) {
    this.#venue = venue;
    this.#account = account;
    this.#floor = floor;
    this.#ignored = new Set(stored.ignored);
    this.unexplained = stored.unexplained;
    this.#bookings = stored.bookings;
  }

  get bookings(): number {
    return this.#bookings;
  }

  noteBookings(count: number): void {
    this.#bookings += count;
  }

  /** `unsettledIn` are the markets with an order or a fill still in doubt. Gives whether everything agrees. */
  compare(statement: Statement, unsettledIn: ReadonlySet<string>, nowMs: number): boolean {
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
    const isInDoubt = (each: Difference): boolean =>
      each.kind === 'cash' ? unsettledIn.size > 0 : unsettledIn.has(each.marketId);
    const lasting = this.#lasting.sift(
      all.filter((each) => !isInDoubt(each)),
      this.#account.readLagMs,
      statement.atMs,
      nowMs,
    );

    const [only] = lasting;
    const isExplained =
      all.length === 1 && only?.kind === 'cash' && this.#explainCash(only.theirs - only.ours, nowMs);
    if (all.length === 0 || isExplained) {
      if (this.unexplained.length > 0) this.#floor.batch.record('venues.agree', { subject: this.#subject });
      this.unexplained = [];
      this.#bookings = 0;
      return true;
    }
    if (lasting.length > 0) this.#raise(lasting);
    return false;
  }

  /** A person has said that the venue is right. Only differences that are still those they saw are booked. */
  acceptVenueFigures(seen: readonly Difference[], nowMs: number): void {
    const { risk, board, batch } = this.#floor;
    const standing = this.unexplained.filter((each) =>
      seen.some((other) => describe(other) === describe(each)),
    );
    for (const difference of standing) {
      const before = risk.equity();
      let postings: readonly Posting[];
      if (difference.kind === 'cash') {
        postings = risk.moveCash(this.#venue, difference.theirs - difference.ours, accounts.unexplained);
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
    if (Math.abs(amount) <= this.#bookings * ROUNDING_PER_BOOKING && Math.abs(amount) < TRANSFER_MIN) {
      this.#book('ledger.round', risk.moveCash(this.#venue, amount, accounts.fees), data, nowMs);
      return true;
    }
    const isWholeCents = amount % CENT === 0 && Math.abs(amount) >= TRANSFER_MIN;
    if (this.#bookings > 0 || !(isWholeCents || this.#ignored.size > 0)) return false;
    losses.shift(amount);
    this.#book('ledger.transfer', risk.deposit(this.#venue, amount), data, nowMs);
    return true;
  }

  #raise(lasting: readonly Difference[]): void {
    const isNew = this.unexplained.length === 0;
    this.unexplained = lasting;
    if (!isNew) return;
    const { batch } = this.#floor;
    const title = `The ledger and ${this.#venue} disagree`;
    batch.record('venues.disagree', {
      subject: this.#subject,
      data: { differences: z.encode(z.array(differenceSchema), [...lasting]) },
    });
    batch.alarm = { code: 'UNRECONCILED', message: `${title}.` };
    const advice =
      "The desk takes no new risk there until they agree. Look at the account's history, and if the venue is right, accept its figures on the venues page.";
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
