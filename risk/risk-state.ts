import type { Cash, Price, Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import type { Market } from '#markets/market.ts';
import { isWorking, type OrderState } from '#markets/order-states.ts';
import { otherOutcome, type Fill, type OrderTerms, type Outcome } from '#markets/order.ts';
import { venues, type Venue } from '#markets/venues.ts';
import { Bets } from './bets.ts';
import { Commitments, type Impact } from './exposure/commitments.ts';
import type { Losses } from './exposure/exposure.ts';
import { Pairs } from './exposure/pairs.ts';
import { openingCost, reservationFor } from './exposure/reservation.ts';
import { UnapprovedTally } from './exposure/unapproved-tally.ts';
import type { Verdict } from './gate/verdict.ts';
import type { Booking, FillBooking } from './portfolio/book-fill.ts';
import { Portfolio, type CashByVenue } from './portfolio/portfolio.ts';
import type { Position } from './portfolio/position.ts';
import { accounts, type Posting } from './portfolio/postings.ts';

export interface StoredOrder {
  readonly id: string;
  readonly terms: OrderTerms;
  readonly state: OrderState | 'awaiting_approval';
  /** The time of its verdict, on the desk's clock. */
  readonly atMs: number;
  /** From its verdict. */
  readonly unapprovedRisk: Cash;
  readonly reduces?: boolean | undefined;
  readonly filled: Size;
  readonly fillCount: number;
}

export interface StoredRisk {
  readonly cash: CashByVenue;
  readonly positions: readonly Position[];
  readonly owed?: ReadonlyMap<string, Cash>;
  /** Every order that may still fill, and those that ended but were judged in the last 24 hours. */
  readonly orders: readonly StoredOrder[];
  /** At least those that the positions and orders name. */
  readonly markets: readonly Market[];
}

export interface Settlement extends Booking {
  /** Orders and approvals in the market that were still reserved. None of them can fill now. */
  readonly releasedOrderIds: readonly string[];
}

type Largest = readonly (readonly [name: string, exposure: Cash])[];

/** Where exposure is largest, for reports. Plain JSON. */
export interface Standing {
  readonly markets: Largest;
  readonly events: Largest;
  readonly categories: Largest;
  readonly strategies: Largest;
  /** New risk taken without a person in the last 24 hours. */
  readonly unapproved: Cash;
  readonly freeCash: CashByVenue;
}

const MINUTE_MS = 60_000;
const NOTHING_MARKED: readonly Position[] = [];

/** A desk's cash, positions, reservations, exposure and unapproved risk, which change only together. */
export class RiskState {
  readonly pairs = new Pairs();
  readonly bets = new Bets((market, loss) => this.#commitments.exposure.addBet(market, loss));
  readonly #portfolio: Portfolio;
  readonly #commitments: Commitments;
  readonly #tally = new UnapprovedTally(this.pairs);
  /** When each of the last minute's orders was accepted, oldest first. */
  readonly #acceptedAtMs: number[] = [];

  constructor(stored: StoredRisk = { cash: {}, positions: [], orders: [], markets: [] }) {
    this.#portfolio = new Portfolio(stored.cash, stored.positions, stored.owed);
    this.#commitments = new Commitments(this.#portfolio, this.pairs);
    const markets = new Map(stored.markets.map((market) => [market.id, market]));
    const marketOf = (marketId: string): Market => {
      const market = markets.get(marketId);
      if (!market) throw new Error(`Risk cannot be restored without the terms of ${marketId}`);
      return market;
    };
    for (const { marketId } of stored.positions) this.#commitments.refresh(marketOf(marketId));
    for (const order of stored.orders.toSorted((a, b) => a.atMs - b.atMs)) {
      this.#add(order, marketOf(order.terms.marketId));
    }
  }

  /** At one venue, or at all of them. */
  cash(venue?: Venue): Cash {
    return this.#portfolio.cash(venue);
  }

  /** Cash that no open order has reserved. */
  freeCash(venue: Venue): Cash {
    return this.#commitments.freeCash(venue);
  }

  /** Cash, every position at its mark, and the profit of settled bets. */
  equity(): Cash {
    return this.#portfolio.equity + this.bets.profit;
  }

  /** The worst-case loss at one venue, or at all of them. */
  exposure(venue?: Venue): Cash {
    return this.#commitments.exposure.worstLoss(venue);
  }

  exposureAround(market: Market): Losses {
    return this.#commitments.exposure.losses(market);
  }

  position(marketId: string, outcome: Outcome): Position | undefined {
    return this.#portfolio.holding(marketId)[outcome];
  }

  positions(): Position[] {
    return this.#portfolio.positions();
  }

  /** New risk taken without a person in the 24 hours to `nowMs`. */
  unapprovedRisk(eventId: string, nowMs: number): { readonly event: Cash; readonly desk: Cash } {
    return this.#tally.at(nowMs, eventId);
  }

  ordersInLastMinute(nowMs: number): number {
    while (this.#acceptedAtMs[0]! <= nowMs - MINUTE_MS) this.#acceptedAtMs.shift();
    return this.#acceptedAtMs.length;
  }

  /** A category's or a strategy's exposure now, and if this market counted toward it with this loss. */
  attributed(
    kind: 'categories' | 'strategies',
    label: string,
    marketId: string,
    loss: Cash,
  ): { before: Cash; after: Cash } {
    return this.#commitments[kind].change(label, marketId, loss);
  }

  /** Counts a market toward a strategy's limit, until nothing is staked there. Call it after reserving. */
  attribute(marketId: string, strategy: string | undefined): void {
    this.#commitments.strategies.label(marketId, strategy);
  }

  standing(count: number, nowMs: number): Standing {
    const { exposure, categories, strategies } = this.#commitments;
    return {
      markets: exposure.byMarket.largest(count),
      events: exposure.largestEvents(count),
      categories: categories.totals.largest(count),
      strategies: strategies.totals.largest(Infinity),
      unapproved: this.#tally.at(nowMs, '').desk,
      freeCash: Object.fromEntries(venues.map((venue) => [venue, this.freeCash(venue)])),
    };
  }

  impactOf(market: Market, terms: OrderTerms): Impact {
    return this.#commitments.impactOf(market, terms);
  }

  /** A negative amount is a withdrawal. */
  deposit(venue: Venue, amount: Cash): Posting[] {
    return this.moveCash(venue, amount, accounts.capital);
  }

  moveCash(venue: Venue, amount: Cash, from: string): Posting[] {
    return this.#portfolio.moveCash(venue, amount, from);
  }

  /** Winnings by market that count in equity, but cannot be spent until their venue has paid them. */
  owed(): ReadonlyMap<string, Cash> {
    return this.#portfolio.owed;
  }

  /** Straight after a settlement, for its proceeds. */
  awaitPayment({ venue, id }: Market, amount: Cash): Posting[] {
    return this.#portfolio.owe(venue, id, amount);
  }

  collect(venue: Venue, marketId: string): Posting[] {
    return this.#portfolio.owe(venue, marketId, -(this.owed().get(marketId) ?? 0));
  }

  /** For a position that is adopted, or corrected to a venue's figure. */
  restate(
    { market }: Pick<Listing, 'market'>,
    position: Pick<Position, 'outcome' | 'size' | 'cost'>,
    from: string,
  ): Booking {
    const booking = this.#portfolio.restate(market.id, position, from);
    this.#commitments.refresh(market);
    return booking;
  }

  /** Reserves for something that had no verdict, such as a provisional fill of an order placed by hand. */
  hold(id: string, market: Market, terms: OrderTerms): void {
    this.#commitments.put(id, market, { terms, filled: 0, fillCount: 0, unknown: false });
  }

  /**
   * Reserves what a basket's leg may still buy, in place of what that id reserved before. A size of zero frees it.
   * Give `unapprovedAtMs` when the basket was accepted without a person, so that it counts toward the thresholds.
   */
  holdLeg(id: string, market: Market, terms: OrderTerms, unapprovedAtMs?: number): void {
    this.#tally.remove(id);
    if (terms.size <= 0) return this.#commitments.drop(id);
    const order = { terms, filled: 0, fillCount: 0, unknown: false };
    this.#commitments.put(id, market, order);
    if (unapprovedAtMs === undefined) return;
    const newRisk = openingCost([reservationFor(market, order)], 0);
    const entry = { eventId: market.eventId, atMs: unapprovedAtMs, newRisk, size: terms.size };
    this.#tally.add(id, { ...entry, filled: 0, ended: false });
  }

  /** Whether the market's other outcome is held, or an open order may buy it. */
  hasStakeAgainst(marketId: string, outcome: Outcome): boolean {
    const other = otherOutcome(outcome);
    const buysOther = ({ terms }: { terms: OrderTerms }): boolean =>
      terms.side === 'buy' && terms.outcome === other;
    return (
      this.position(marketId, other) !== undefined || this.#commitments.reservations(marketId).some(buysOther)
    );
  }

  /** Follows a listing's book and terms: call it whenever one changes. Gives the positions marked anew. */
  observe(listing: Listing): readonly Position[] {
    this.bets.follow(listing.market);
    const known = this.#commitments.market(listing.market.id);
    if (!known) return NOTHING_MARKED;
    if (known !== listing.market) this.#commitments.refresh(listing.market);
    return this.#portfolio.mark(listing);
  }

  /** For an order that is accepted or awaits approval. Release the latter before its second verdict. */
  reserve(id: string, market: Market, terms: OrderTerms, verdict: Verdict, nowMs: number): void {
    if (verdict.status === 'denied') throw new Error(`Order ${id} was denied, so it cannot be reserved`);
    if (this.#commitments.order(id) || this.#tally.has(id))
      throw new Error(`Order ${id} was already reserved`);
    const { unapprovedRisk, reduces } = verdict;
    const state = verdict.status === 'accepted' ? 'sending' : verdict.status;
    this.#add({ id, terms, state, atMs: nowMs, unapprovedRisk, reduces, filled: 0, fillCount: 0 }, market);
  }

  /** An unknown order keeps its reservation, and blocks new risk in its market. */
  setUnknown(orderId: string, unknown: boolean): void {
    const order = this.#commitments.order(orderId);
    const market = order && this.#commitments.market(order.terms.marketId);
    if (market) this.#commitments.put(orderId, market, { ...order, unknown });
  }

  /** Books any fill, reserved or not, so the caller must drop repeats. The last fill releases its order. */
  fill(fill: Fill, listing: Listing): FillBooking {
    const { market } = listing;
    if (fill.marketId !== market.id) throw new Error(`A fill in ${fill.marketId} came with ${market.id}`);
    const booking = this.#portfolio.fill(market.venue, fill);
    const order = this.#commitments.order(fill.orderId);
    this.#tally.fill(fill.orderId, fill.size);
    if (order && order.filled + fill.size < order.terms.size) {
      const progress = { filled: order.filled + fill.size, fillCount: order.fillCount + 1 };
      this.#commitments.put(fill.orderId, market, { ...order, ...progress });
    } else {
      this.release(fill.orderId);
      this.#commitments.refresh(market);
    }
    this.#portfolio.mark(listing);
    const holding = this.#portfolio.holding(market.id);
    return { ...booking, positions: booking.positions.map((each) => holding[each.outcome] ?? each) };
  }

  /** For an order that ended, or an approval that was decided or lapsed. Releasing twice does nothing. */
  release(orderId: string): void {
    this.#commitments.drop(orderId);
    this.#tally.end(orderId);
  }

  /** `payout` is what YES pays. An unknown order stays reserved: if it turns out to have filled, settle again. */
  settle(market: Market, payout: Price): Settlement {
    const booking = this.#portfolio.settle(market.venue, market.id, payout);
    const releasedOrderIds = this.#commitments
      .orderIds(market.id)
      .filter((orderId) => !this.#commitments.order(orderId)?.unknown);
    for (const orderId of releasedOrderIds) this.release(orderId);
    this.#commitments.refresh(market);
    return { ...booking, releasedOrderIds };
  }

  #add(
    { id, terms, state, atMs, unapprovedRisk, reduces, filled, fillCount }: StoredOrder,
    market: Market,
  ): void {
    const open = filled < terms.size && (state === 'awaiting_approval' || isWorking(state));
    const awaitsApproval = state === 'awaiting_approval';
    if (open)
      this.#commitments.put(id, market, {
        terms,
        filled,
        fillCount,
        unknown: state === 'unknown',
        awaitsApproval,
        reduces,
      });
    if (!awaitsApproval) this.#acceptedAtMs.push(atMs);
    const { eventId } = market;
    this.#tally.add(id, { eventId, atMs, newRisk: unapprovedRisk, size: terms.size, filled, ended: !open });
  }
}
