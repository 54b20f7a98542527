import { describeCash, mulDiv, ONE, roundToStep, shareOf, valueOf } from '#base/money/index.ts';
import type { Cash, Price, Size } from '#base/money/index.ts';
import { missingLegLoss, roundingOf, takingCost, type BasketTerms, type QuotedLeg } from '#markets/basket.ts';
import type { Depth, Level } from '#markets/book.ts';
import type { Market } from '#markets/market.ts';
import { otherOutcome, type Outcome } from '#markets/order.ts';
import type { Basket } from '../strategy.ts';
import { costOf, levelsFacing, sizeWithin, snapPrice } from '../trading/edge.ts';
import { highestWhere, lotOf } from '../trading/search.ts';
import type { SizingSettings } from '../trading/settings.ts';
import { YEAR_MS, type NoOrderCode } from '../trading/sizing.ts';
import { describePrice } from '../wording.ts';

export interface LegMarket {
  readonly market: Market;
  readonly depth: Depth;
  /** By outcome: the cost of what is held in this market, plus what working and waiting buys reserve. */
  readonly staked: Readonly<Record<Outcome, Cash>>;
}

export interface BasketFacts {
  readonly basket: Pick<Basket, 'legs' | 'payout'>;
  /** One for each leg, in the same order. */
  readonly markets: readonly LegMarket[];
  readonly bankroll: Cash;
  /** The most that all legs together may cost, fees included. */
  readonly lossMax: Cash;
  readonly settings: SizingSettings;
  readonly nowMs: number;
}

export type BasketSizing =
  | {
      readonly kind: 'basket';
      readonly terms: BasketTerms;
      /** The profit on one contract of every leg at the best offers, after fees. */
      readonly edge: Price;
      readonly reason: string;
    }
  | { readonly kind: 'none'; readonly code: NoOrderCode; readonly reason: string };

/** A leg whose `price` is still being chosen, from its best offer up to its `ceiling`. */
interface Draft extends QuotedLeg, Pick<LegMarket, 'staked'> {
  readonly offers: readonly Level[];
  readonly ceiling: Price;
  price: Price;
}

const none = (code: NoOrderCode, reason: string): BasketSizing => ({ kind: 'none', code, reason });

const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

const setCost = (legs: readonly Draft[]): Price =>
  sum(legs.map(({ market, price }) => costOf(market.fees, price, 'taker')));

/** The terms on which a strategy's basket still pays, after fees and the cost of the capital that it locks, if every leg fills at its worst price. */
export function sizeBasket(facts: BasketFacts): BasketSizing {
  const { basket, markets, settings, nowMs } = facts;
  const legs: Draft[] = [];
  for (const [index, { outcome, price: wanted }] of basket.legs.entries()) {
    const { market, depth, staked } = markets[index]!;
    const offers = levelsFacing({ outcome, side: 'buy' }, depth);
    const price = offers[0]?.[0];
    if (price === undefined || (depth.bids[0]?.[0] ?? 0) > (depth.asks[0]?.[0] ?? ONE))
      return none('no_quote', `${market.title} has no sound offer of ${outcome.toUpperCase()}.`);
    const ceiling = Math.min(Math.round(wanted * ONE), price + settings.slippageMax);
    if (price > ceiling)
      return none('no_edge', `${market.title} is no longer offered at ${describePrice(ceiling)}.`);
    legs.push({ marketId: market.id, outcome, price, market, depth, staked, offers, ceiling });
  }

  // Twins ask one question, so together they pay one dollar whatever the strategy says.
  const spansVenues = legs.some(({ market }) => market.venue !== legs[0]!.market.venue);
  const payout = Math.min(Math.round((basket.payout ?? 1) * ONE), spansVenues ? ONE : Infinity);
  const bestCost = setCost(legs);
  const edge = payout - bestCost;
  const minEdge = Math.max(1, settings.minEdge);
  const prices = `One contract of each leg costs ${describePrice(bestCost)} with fees and pays ${describePrice(payout)}`;
  if (edge < minEdge)
    return none('no_edge', `${prices}, and an edge of ${describePrice(minEdge)} is wanted.`);

  // The capital is locked until the last leg closes. A market with no close time is not held against it.
  const years = Math.max(0, ...legs.map(({ market }) => (market.closeAtMs ?? nowMs) - nowMs)) / YEAR_MS;
  const costMax = Math.min(payout - minEdge, payout / (1 + (settings.yearlyReturnMin / ONE) * years));
  if (bestCost > costMax) {
    const [earned, wanted] = [edge / bestCost / years, settings.yearlyReturnMin / ONE].map((share) =>
      (share * 100).toFixed(1),
    );
    return none(
      'low_return',
      `It would earn ${earned}% a year on the capital that it locks, and ${wanted}% is wanted.`,
    );
  }
  const opposed = legs.find(({ staked, outcome }) => staked[otherOutcome(outcome)] > 0);
  if (opposed)
    return none('holds_other_side', `The desk has a stake on the other side of ${opposed.market.title}.`);

  choosePrices(legs, costMax, facts);
  const size = Math.min(affordable(legs, facts), available(legs, facts));
  const refusal = refuseTrivial(legs, size, payout, facts);
  if (refusal) return refusal;

  const slippage = (legs.length - 1) * valueOf(size, settings.slippageMax, 'up');
  const unwindLossMax = roundToStep(missingLegLoss(legs, size) + slippage, ONE / 100, 'up');
  return {
    kind: 'basket',
    terms: {
      legs: legs.map(({ marketId, outcome, price }) => ({ marketId, outcome, price })),
      ...{ size, payout, unwindLossMax },
    },
    edge,
    reason: `${prices}, an edge of ${describePrice(edge)}. At the worst prices it is ${describePrice(payout - setCost(legs))}.`,
  };
}

/** Spends the edge above the least on depth, where the basket is thinnest, and what is left on room for prices to move between legs. */
function choosePrices(legs: readonly Draft[], costMax: number, facts: BasketFacts): void {
  const raise = (leg: Draft, price: Price | undefined): boolean => {
    if (price === undefined || price <= leg.price || price > leg.ceiling) return false;
    if (setCost(legs.map((each) => (each === leg ? { ...leg, price } : each))) > costMax) return false;
    leg.price = price;
    return true;
  };
  while (available(legs, facts) < affordable(legs, facts)) {
    const thinnest = legs.toSorted((a, b) => offered(a) - offered(b))[0]!;
    if (!raise(thinnest, thinnest.offers.find(([price]) => price > thinnest.price)?.[0])) break;
  }
  // The deepest leg is bought last, when a miss costs most.
  let rising = legs.toSorted((a, b) => offered(b) - offered(a));
  while (rising.length > 0)
    rising = rising.filter((leg) => raise(leg, snapPrice(leg.market, leg.outcome, leg.price + 1, 'up')));
}

const offered = ({ offers, price }: Draft): Size => sizeWithin(offers, price);
const lotIn = (legs: readonly Draft[]): Size => lotOf(...legs.map(({ market }) => market));
const legCost = ({ market, price }: Draft, size: Size): Cash => takingCost(market, price, size);
const totalCost = (legs: readonly Draft[], size: Size): Cash => sum(legs.map((leg) => legCost(leg, size)));

function available(legs: readonly Draft[], { settings }: BasketFacts): Size {
  const thinnest = Math.min(...legs.map(offered));
  return roundToStep(mulDiv(thinnest, settings.depthShareMax, ONE, 'down'), lotIn(legs), 'down');
}

/** Venues can settle one question differently, so each leg is held to the most that is staked on any market. */
function affordable(legs: readonly Draft[], { bankroll, lossMax, settings }: BasketFacts): Size {
  const lot = lotIn(legs);
  const stakeMax = shareOf(bankroll, settings.stakeShareMax, 'down');
  const fits = (size: Size): boolean =>
    // The gate rounds the fee on each contract up to a millionth.
    totalCost(legs, size) + sum(legs.map(({ market }) => roundingOf(market) + size / ONE)) <= lossMax &&
    legs.every((leg) => leg.staked[leg.outcome] + legCost(leg, size) <= stakeMax);
  const lotsMax = Math.floor(Math.max(...legs.map(offered)) / lot);
  return highestWhere(0, lotsMax, (lots) => fits(lots * lot)) * lot;
}

function refuseTrivial(
  legs: readonly Draft[],
  size: Size,
  payout: Price,
  facts: BasketFacts,
): BasketSizing | undefined {
  const { bankroll, settings } = facts;
  const sizeMin = Math.max(lotIn(legs), ...legs.map(({ market }) => market.minSize));
  const isTrivial = (contracts: Size): boolean =>
    contracts < sizeMin || totalCost(legs, contracts) < shareOf(bankroll, settings.orderShareMin, 'up');
  if (isTrivial(available(legs, facts)))
    return none('thin_book', 'Too little is on offer in its thinnest leg.');
  const staked = sum(legs.map((leg) => leg.staked[leg.outcome]));
  if (isTrivial(size) && staked > 0)
    return none('at_target', `${describeCash(staked)} is already staked on its legs.`);
  // A fee rounded up to a whole cent can take all the edge of a tiny basket.
  if (isTrivial(size) || totalCost(legs, size) >= valueOf(size, payout, 'down'))
    return none('too_small', `A basket of ${describeCash(totalCost(legs, size))} is too small to place.`);
  return undefined;
}
