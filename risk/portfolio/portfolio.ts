import { mulDiv, ONE, valueOf, type Cash, type Price } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import { mirrorPrice, outcomes, type Fill } from '#markets/order.ts';
import { venues, type Venue } from '#markets/venues.ts';
import { bookFill, postingsOf, type Booking, type FillBooking } from './book-fill.ts';
import { markOf } from './marks.ts';
import { closePart, markedValue, type Holding, type Position } from './position.ts';
import { accounts, balanced, type Posting } from './postings.ts';

export type CashByVenue = Readonly<Partial<Record<Venue, Cash>>>;

/** Cash and positions. Every change gives the journal entry that records it. */
export class Portfolio {
  readonly #cash: Partial<Record<Venue, Cash>>;
  readonly #holdings = new Map<string, Holding>();
  readonly #owed: Map<string, Cash>;
  #markedValue: Cash = 0;
  #owedTotal: Cash = 0;

  constructor(
    cash: CashByVenue = {},
    positions: readonly Position[] = [],
    owed: ReadonlyMap<string, Cash> = new Map(),
  ) {
    this.#owed = new Map(owed);
    for (const amount of owed.values()) this.#owedTotal += amount;
    this.#cash = { ...cash };
    for (const position of positions) this.#put(position);
  }

  /** At one venue, or at all of them. */
  cash(venue?: Venue): Cash {
    return venue ? (this.#cash[venue] ?? 0) : venues.reduce((sum, each) => sum + this.cash(each), 0);
  }

  get equity(): Cash {
    return this.cash() + this.#markedValue + this.#owedTotal;
  }

  holding(marketId: string): Holding {
    return this.#holdings.get(marketId) ?? {};
  }

  positions(): Position[] {
    return [...this.#holdings.values()].flatMap(positionsOf);
  }

  /** By market. */
  get owed(): ReadonlyMap<string, Cash> {
    return this.#owed;
  }

  /** Adds to a venue's cash from another account, or takes from it when the amount is negative. */
  moveCash(venue: Venue, amount: Cash, from: string): Posting[] {
    this.#cash[venue] = this.cash(venue) + amount;
    return balanced([
      { account: accounts.cash(venue), amount },
      { account: from, amount: -amount },
    ]);
  }

  /** Turns cash into a claim on a market's winnings, or back when the amount is negative. */
  owe(venue: Venue, marketId: string, amount: Cash): Posting[] {
    const total = (this.#owed.get(marketId) ?? 0) + amount;
    if (total === 0) this.#owed.delete(marketId);
    else this.#owed.set(marketId, total);
    this.#owedTotal += amount;
    return this.moveCash(venue, -amount, accounts.owed(marketId));
  }

  /** Sets a position outright, with no trade. The change in its cost comes from another account. */
  restate(
    marketId: string,
    { outcome, size, cost }: Pick<Position, 'outcome' | 'size' | 'cost'>,
    from: string,
  ): Booking {
    const before = this.holding(marketId)[outcome];
    const opened = {
      fees: 0,
      mark: size > 0 ? Math.min(ONE, mulDiv(cost, ONE, size, 'down')) : 0,
      markStale: true,
    };
    const position = { ...opened, ...before, marketId, outcome, size, cost };
    this.#put(position);
    const amount = cost - (before?.cost ?? 0);
    const postings = balanced([
      { account: accounts.position(marketId, outcome), amount },
      { account: from, amount: -amount },
    ]);
    return { postings, cashChange: 0, positions: [position], closings: [] };
  }

  fill(venue: Venue, fill: Fill): FillBooking {
    if (!(fill.size > 0 && fill.price >= 0 && fill.price <= ONE)) {
      throw new RangeError(`Fill ${fill.sequence} of ${fill.orderId} has an impossible size or price`);
    }
    return this.#apply(venue, bookFill(venue, this.holding(fill.marketId), fill));
  }

  /** `payout` is what YES pays. Proceeds are rounded down. With nothing held, it books nothing. */
  settle(venue: Venue, marketId: string, payout: Price): Booking {
    if (!(payout >= 0 && payout <= ONE)) throw new RangeError(`The payout of ${marketId} is not from 0 to 1`);
    const parts = positionsOf(this.holding(marketId)).map((position) => {
      const proceeds = valueOf(position.size, mirrorPrice(position.outcome, payout), 'down');
      return closePart(position, position.size, proceeds, 0);
    });
    const closings = parts.map(({ closing }) => closing);
    const cashChange = closings.reduce((sum, { proceeds }) => sum + proceeds, 0);
    return this.#apply(venue, {
      postings: balanced([
        { account: accounts.cash(venue), amount: cashChange },
        ...closings.flatMap(postingsOf),
      ]),
      cashChange,
      positions: parts.map(({ rest }) => rest),
      closings,
    });
  }

  /** Gives the positions whose mark or flag changed. */
  mark(listing: Listing): Position[] {
    const changed: Position[] = [];
    const holding = this.holding(listing.market.id);
    for (const outcome of outcomes) {
      const position = holding[outcome];
      if (!position) continue;
      const { mark, markStale } = markOf(listing, position);
      if (mark !== position.mark || markStale !== position.markStale) {
        changed.push({ ...position, mark, markStale });
      }
    }
    for (const position of changed) this.#put(position);
    return changed;
  }

  #apply<Change extends Booking>(venue: Venue, booking: Change): Change {
    this.#cash[venue] = this.cash(venue) + booking.cashChange;
    for (const position of booking.positions) this.#put(position);
    return booking;
  }

  #put(position: Position): void {
    const { [position.outcome]: before, ...others } = this.holding(position.marketId);
    this.#markedValue += markedValue(position) - (before ? markedValue(before) : 0);
    const holding: Holding = position.size > 0 ? { ...others, [position.outcome]: position } : others;
    if (holding.yes || holding.no) this.#holdings.set(position.marketId, holding);
    else this.#holdings.delete(position.marketId);
  }
}

function positionsOf(holding: Holding): Position[] {
  return outcomes.flatMap((outcome) => holding[outcome] ?? []);
}
