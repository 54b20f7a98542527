import type { Cash, Size } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import type { OrderTerms, Outcome } from '#markets/order.ts';
import type { Venue } from '#markets/venues.ts';
import type { Portfolio } from '../portfolio/portfolio.ts';
import { Attribution } from './attribution.ts';
import { Exposure, type Losses } from './exposure.ts';
import type { Pairs } from './pairs.ts';
import { openingCost, reservationFor, type OpenOrder, type Reservation } from './reservation.ts';
import { stakeOf, unreservedSize } from './stake.ts';

/** What one more order would do. */
export interface Impact {
  /** The most that the contracts it opens can lose, fees included. */
  readonly worstLoss: Cash;
  /** Its worst-case loss, or the rise in its event's if that is more, as when it closes a hedge. */
  readonly newRisk: Cash;
  /** It only closes what is held, and does not raise its event's worst case. */
  readonly reduces: boolean;
  readonly before: Losses;
  readonly after: Losses;
  readonly cashNeeded: Cash;
  readonly cashFree: Cash;
  /** The outcome whose holding it would use up, if any were held. */
  readonly closes: Outcome | undefined;
  /** The holding that it would close, less what open orders have reserved. */
  readonly closable: Size;
  /** It could leave a sale, itself or an open one, with nothing to sell. */
  readonly oversells: boolean;
  readonly unknownOrders: number;
  /** The market's other open orders. */
  readonly open: readonly OpenOrder[];
  readonly reservedInShard: Cash;
}

interface Commitment {
  market: Market;
  readonly reservations: Map<string, Reservation>;
}

/** Every market with a position or an open order, and what they can lose together. */
export class Commitments {
  readonly #portfolio: Portfolio;
  readonly #byMarket = new Map<string, Commitment>();
  readonly #byOrder = new Map<string, Commitment>();
  readonly exposure: Exposure;
  readonly categories = new Attribution();
  readonly strategies = new Attribution();
  // Without it, an order that will be cancelled or rejected could hide the risk of closing a hedge.
  readonly #exposureOfPositions: Exposure;

  constructor(portfolio: Portfolio, pairs: Pairs) {
    this.exposure = new Exposure(pairs);
    this.#exposureOfPositions = new Exposure(pairs);
    this.#portfolio = portfolio;
  }

  market(marketId: string): Market | undefined {
    return this.#byMarket.get(marketId)?.market;
  }

  order(orderId: string): OpenOrder | undefined {
    return this.#byOrder.get(orderId)?.reservations.get(orderId);
  }

  orderIds(marketId: string): string[] {
    return [...(this.#byMarket.get(marketId)?.reservations.keys() ?? [])];
  }

  reservations(marketId: string): Reservation[] {
    return [...(this.#byMarket.get(marketId)?.reservations.values() ?? [])];
  }

  freeCash(venue: Venue): Cash {
    return this.#portfolio.cash(venue) - this.exposure.reservedCash(venue);
  }

  /** After a market's terms or positions changed. */
  refresh(market: Market): void {
    this.#sum(this.#commitmentIn(market));
  }

  /** Adds an order, or replaces what is known of it. */
  put(orderId: string, market: Market, order: OpenOrder): void {
    const commitment = this.#commitmentIn(market);
    commitment.reservations.set(orderId, reservationFor(market, order));
    this.#byOrder.set(orderId, commitment);
    this.#sum(commitment);
  }

  drop(orderId: string): void {
    const commitment = this.#byOrder.get(orderId);
    if (!commitment) return;
    this.#byOrder.delete(orderId);
    commitment.reservations.delete(orderId);
    this.#sum(commitment);
  }

  /** Reads only this market's orders and the running sums, so it takes the same time in any portfolio. */
  impactOf(market: Market, terms: OrderTerms): Impact {
    const { id, venue } = market;
    const holding = this.#portfolio.holding(id);
    const open = this.reservations(id);
    const wanted = reservationFor(market, { terms, filled: 0, fillCount: 0, unknown: false });
    const closable = wanted.closes ? unreservedSize(wanted.closes, holding, open) : 0;
    const onlyCloses = terms.size <= closable;
    const isRivalSale = (other: Reservation): boolean =>
      (other.terms.side === 'sell' || other.reduces === true) && other.closes === wanted.closes;

    const stake = stakeOf(venue, holding, [...open, wanted]);
    const before = this.exposure.losses(market);
    const after = this.exposure.lossesWith(market, stake);
    const positions = this.#exposureOfPositions;
    const riseAlone =
      positions.lossesWith(market, stakeOf(venue, holding, [wanted])).event - positions.losses(market).event;
    const worstLoss = wanted.opens ? openingCost([wanted], closable) : 0;
    const newRisk = Math.max(worstLoss, after.event - before.event, riseAlone);
    return {
      worstLoss,
      newRisk,
      reduces: onlyCloses && newRisk === 0,
      before,
      after,
      cashNeeded: stake.reservedCash - this.exposure.stake(id).reservedCash,
      cashFree: this.freeCash(venue),
      closes: wanted.closes,
      closable,
      oversells: !onlyCloses && (terms.side === 'sell' || open.some(isRivalSale)),
      unknownOrders: open.filter(({ unknown }) => unknown).length,
      open,
      reservedInShard: this.exposure.reservedInShard(market),
    };
  }

  #commitmentIn(market: Market): Commitment {
    const commitment: Commitment = this.#byMarket.get(market.id) ?? { market, reservations: new Map() };
    this.#byMarket.set(market.id, commitment);
    if (commitment.market !== market) {
      commitment.market = market;
      for (const [orderId, order] of commitment.reservations) {
        commitment.reservations.set(orderId, reservationFor(market, order));
      }
    }
    return commitment;
  }

  #sum({ market, reservations }: Commitment): void {
    const holding = this.#portfolio.holding(market.id);
    if (holding.yes || holding.no || reservations.size > 0) {
      this.exposure.set(market, stakeOf(market.venue, holding, [...reservations.values()]));
      const loss = this.exposure.byMarket.of(market.id);
      this.strategies.set(market.id, loss);
      this.categories.set(market.id, loss);
      this.categories.label(market.id, market.category);
      this.#exposureOfPositions.set(market, stakeOf(market.venue, holding, []));
    } else {
      this.#byMarket.delete(market.id);
      this.exposure.remove(market.id);
      this.#exposureOfPositions.remove(market.id);
      this.strategies.remove(market.id);
      this.categories.remove(market.id);
    }
  }
}
