import { describeCash, ONE, roundToStep, type Cash, type Price, type Size } from '#base/money/index.ts';
import { purchaseOf, roundingOf, saleProceeds, type BasketTerms, type LegTerms } from '#markets/basket.ts';
import type { Depth, Level } from '#markets/book.ts';
import type { Market, MarketStatus } from '#markets/market.ts';
import type { OrderTerms, Side } from '#markets/order.ts';
import { levelsFacing, sizeWithin, snapPrice } from '../trading/edge.ts';
import { highestWhere } from '../trading/search.ts';
import {
  costOfPart,
  hedgedOf,
  progressOf,
  unwindLossOf,
  type LegOrder,
  type LegProgress,
} from './progress.ts';

/** An accepted basket must get its first fill within this time. After that fill it never expires. */
export const BASKET_START_WITHIN_MS = 60_000;
/** How long a basket waits for a price to come back, and for a venue to. */
export const PRICE_WAIT_MS = 5_000;
export const OUTAGE_WAIT_MS = 30_000;
const RETRY_AFTER_MS = 500;
/** For each leg and side. */
const FRUITLESS_ORDERS_MAX = 4;
const ORDERS_MAX = 20;

export interface LegFacts {
  readonly market: Market;
  /** Give `paused` too while its venue takes no order or its book is unknown. */
  readonly status: MarketStatus;
  readonly depth: Depth;
  /** All that the desk holds of the leg's outcome. */
  readonly held: Size;
  readonly orders: readonly LegOrder[];
}

export interface StepFacts {
  readonly terms: BasketTerms;
  /** One for each leg of the terms, in the same order. */
  readonly legs: readonly LegFacts[];
  /** How far through the best price the gate lets an order reach. */
  readonly collar: Price;
  /** `BASKET_START_WITHIN_MS` has passed since it was accepted. */
  readonly isExpired: boolean;
  /** Since one of its orders was last live, or one of its fills became final. */
  readonly idleMs: number;
}

export type BasketEnding = 'complete' | 'unwound' | 'missed' | 'stopped';

export type BasketStep =
  | {
      readonly kind: 'order';
      readonly leg: number;
      readonly terms: OrderTerms;
      /** Only `open` takes new risk. */
      readonly purpose: 'open' | 'complete' | 'unwind';
    }
  /** Ask again when an order or a book changes, and after `forMs` at the latest. */
  | { readonly kind: 'wait'; readonly forMs: number }
  | { readonly kind: 'end'; readonly ending: BasketEnding; readonly reason: string };

interface Leg extends LegFacts, LegTerms, LegProgress {
  readonly index: number;
  readonly offers: readonly Level[];
  /** Somebody else has sold contracts that this leg bought. */
  readonly isTakenApart: boolean;
}

const wait = (forMs: number): BasketStep => ({ kind: 'wait', forMs });
const end = (ending: BasketEnding, reason: string): BasketStep => ({ kind: 'end', ending, reason });

const offered = ({ offers, price }: Leg): Size => sizeWithin(offers, price);
const thinnestOf = (legs: readonly Leg[]): Leg | undefined =>
  legs.toSorted((a, b) => offered(a) - offered(b))[0];
const hasEnded = ({ status }: Leg): boolean => status === 'closed' || status === 'settled';
const sent = ({ orders }: Leg, side: Side): LegOrder[] => orders.filter((order) => order.side === side);

function hasTriedEnough(leg: Leg, side: Side): boolean {
  const orders = sent(leg, side);
  const fruitless = orders.filter(({ filled, provisional }) => filled + provisional === 0);
  return fruitless.length >= FRUITLESS_ORDERS_MAX || orders.length >= ORDERS_MAX;
}

/** As much of a size as the market takes in one order, which may be nothing. */
function tradable({ market }: Leg, size: Size): Size {
  const rounded = roundToStep(size, market.sizeStep, 'down');
  return rounded < market.minSize ? 0 : rounded;
}

function legsOf({ terms, legs }: StepFacts): Leg[] {
  return legs.map((facts, index) => {
    const leg = terms.legs[index]!;
    const progress = progressOf(facts.orders);
    const gone = facts.status === 'settled' ? 0 : Math.max(0, progress.bought - progress.sold - facts.held);
    const offers = levelsFacing({ outcome: leg.outcome, side: 'buy' }, facts.depth);
    return {
      ...{ ...facts, ...leg, ...progress, index, offers },
      matched: progress.matched - gone,
      isTakenApart: gone > 0,
    };
  });
}

/** What a basket does next, from its fills so far. It keeps no state, so it goes on alike after a restart. */
export function nextBasketStep(facts: StepFacts): BasketStep {
  const legs = legsOf(facts);
  const orders = legs.flatMap((leg) => leg.orders);
  if (orders.some(({ isLive }) => isLive)) return wait(Infinity);
  if (orders.every(({ filled, provisional }) => filled + provisional === 0)) return open(legs, facts);
  // A hedge does not wait for a fill to be final, but a sale and an ending do.
  const isFinal = orders.every(({ provisional }) => provisional === 0);
  return complete(legs, facts) ?? (isFinal ? unwind(legs, facts) : wait(Infinity));
}

/** The thinnest leg is the likeliest to miss, and a miss costs nothing while nothing else is held. */
function open(legs: readonly Leg[], facts: StepFacts): BasketStep {
  if (facts.isExpired) return end('missed', 'Nothing had filled when it expired.');
  const shut = legs.find(({ status }) => status !== 'open');
  if (shut) return end('missed', `${shut.market.title} took no orders.`);
  const leg = thinnestOf(legs)!;
  const size = tradable(leg, Math.min(facts.terms.size, offered(leg)));
  if (legs.some((each) => tradable(each, size) === 0))
    return end('missed', `Too little was on offer in ${leg.market.title} at its worst price.`);
  if (hasTriedEnough(leg, 'buy')) return end('missed', `No order in ${leg.market.title} filled.`);
  // No further than the book needs: Polymarket spends the whole of an order's cash, on more shares if they are cheaper.
  const [price] = leg.offers.find(([level]) => sizeWithin(leg.offers, level) >= size)!;
  return buy(leg, size, price, 'open', facts);
}

function buy(
  leg: Leg,
  size: Size,
  priceMax: Price,
  purpose: 'open' | 'complete',
  { collar, idleMs }: StepFacts,
): BasketStep {
  if (sent(leg, 'buy').length > 0 && idleMs < RETRY_AFTER_MS) return wait(RETRY_AFTER_MS - idleMs);
  const best = leg.offers[0]![0];
  const price = snapPrice(leg.market, leg.outcome, Math.min(priceMax, best + collar), 'down') ?? best;
  return { kind: 'order', leg: leg.index, terms: { ...purchaseOf(leg, size), price }, purpose };
}

/** Brings each leg up to the largest. One that cannot follow lowers the goal for the rest. */
function complete(legs: readonly Leg[], facts: StepFacts): BasketStep | undefined {
  // Once one leg's result may be known, a low price in another is no bargain.
  if (legs.some(hasEnded)) return undefined;
  const { terms, idleMs } = facts;
  const isUnwinding = legs.some((leg) => sent(leg, 'sell').length > 0);
  let goal = Math.min(terms.size, Math.max(...legs.map(({ matched }) => matched)));
  const shortfallOf = (leg: Leg): Size => tradable(leg, Math.min(goal, terms.size - leg.sold) - leg.matched);

  for (const leg of legs) {
    const isStuck = leg.isTakenApart || hasTriedEnough(leg, 'buy') || shortfallOf(leg) === 0;
    if (isStuck) goal = Math.min(goal, leg.matched);
  }
  for (const leg of legs.toSorted((a, b) => b.matched - a.matched)) {
    if (shortfallOf(leg) === 0 || (leg.status === 'open' && offered(leg) > 0)) continue;
    const patienceMs = leg.status === 'open' ? PRICE_WAIT_MS : OUTAGE_WAIT_MS;
    if (!isUnwinding && idleMs < patienceMs) return wait(patienceMs - idleMs);
    goal = leg.matched;
  }
  const leg = thinnestOf(legs.filter((each) => shortfallOf(each) > 0));
  return leg && buy(leg, shortfallOf(leg), leg.price, 'complete', facts);
}

/** Sells what no other leg hedges, provided that all of it can go within the bound. */
function unwind(legs: readonly Leg[], facts: StepFacts): BasketStep {
  const { terms, collar, idleMs } = facts;
  const hedged = hedgedOf(legs);
  const excessOf = (leg: Leg): Size => (leg.status === 'settled' ? 0 : tradable(leg, leg.matched - hedged));
  const long = legs.filter((leg) => excessOf(leg) > 0);
  if (long.length === 0) return finish(legs, hedged);

  const stopAfter = (patienceMs: number, reason: string): BasketStep =>
    idleMs < patienceMs ? wait(patienceMs - idleMs) : end('stopped', reason);
  const bestBidOf = ({ outcome, depth }: Leg): Price | undefined =>
    levelsFacing({ outcome, side: 'sell' }, depth)[0]?.[0];
  for (const leg of long) {
    const { title } = leg.market;
    if (hasEnded(leg)) return end('stopped', `${title} closed before it could be sold back.`);
    if (hasTriedEnough(leg, 'sell')) return end('stopped', `Its orders to sell ${title} back did not fill.`);
    if (leg.status === 'paused') return stopAfter(2 * OUTAGE_WAIT_MS, `${title} takes no orders.`);
    if (bestBidOf(leg) === undefined) return stopAfter(PRICE_WAIT_MS, `Nobody bids for ${title}.`);
  }

  const floorOf = (leg: Leg, slip: Price): Price => Math.max(1, bestBidOf(leg)! - slip);
  const lossAt = (slip: Price): Cash =>
    long.reduce((loss, leg) => {
      const proceeds = saleProceeds(leg.market, floorOf(leg, slip), excessOf(leg)) - roundingOf(leg.market);
      return loss + costOfPart(leg, excessOf(leg)) - proceeds;
    }, unwindLossOf(legs));
  if (lossAt(0) > terms.unwindLossMax) {
    const [loss, bound] = [lossAt(0), terms.unwindLossMax].map(describeCash);
    return stopAfter(PRICE_WAIT_MS, `Selling back would lose ${loss}, over its bound of ${bound}.`);
  }
  const leg = long[0]!;
  if (sent(leg, 'sell').length > 0 && idleMs < RETRY_AFTER_MS) return wait(RETRY_AFTER_MS - idleMs);
  const slip = highestWhere(0, Math.min(collar, ONE), (each) => lossAt(each) <= terms.unwindLossMax);
  const price = snapPrice(leg.market, leg.outcome, floorOf(leg, slip), 'up') ?? bestBidOf(leg)!;
  const sale: OrderTerms = { ...purchaseOf(leg, excessOf(leg)), side: 'sell', price };
  return { kind: 'order', leg: leg.index, terms: sale, purpose: 'unwind' };
}

function finish(legs: readonly Leg[], hedged: Size): BasketStep {
  const settled = legs.find((leg) => leg.status === 'settled' && tradable(leg, leg.matched - hedged) > 0);
  if (settled) return end('stopped', `${settled.market.title} settled before it was hedged.`);
  const dust = legs.some(({ matched }) => matched > hedged)
    ? ' What is left over is too little for its market to take.'
    : '';
  const wasSold = legs.some(({ sold }) => sold > 0);
  if (hedged === 0)
    return end('unwound', `A leg was missing${wasSold ? ', so the rest was sold back' : ''}.${dust}`);
  return end('complete', `Every leg is held${wasSold ? ', and the excess was sold back' : ''}.${dust}`);
}
