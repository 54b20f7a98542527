import { describeCash, mulDiv, ONE, roundToStep, shareOf } from '#base/money/index.ts';
import type { Cash, Price, Size } from '#base/money/index.ts';
import { midOf, type Depth, type Level } from '#markets/book.ts';
import { feeFor, grossOf, type Liquidity } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import { mirrorPrice, otherOutcome, outcomes, type OrderTerms, type Outcome } from '#markets/order.ts';
import { describePrice } from '../wording.ts';
import { costOf, levelsFacing, snapPrice, worthOf } from './edge.ts';
import { highestWhere, lotOf } from './search.ts';
import type { Execution, SizingSettings } from './settings.ts';

export interface SizingFacts {
  /** That the market pays YES. */
  readonly probability: number;
  /** The YES mid that the forecast saw, if there was one. */
  readonly forecastMid: Price | undefined;
  readonly market: Market;
  readonly depth: Depth;
  readonly bankroll: Cash;
  /** By outcome: the cost of what is held in this market, plus what working and waiting buys reserve. */
  readonly staked: Readonly<Record<Outcome, Cash>>;
  /** The most that this order may lose, fee included. */
  readonly lossMax: Cash;
  readonly settings: SizingSettings;
  /** `take` when left out. */
  readonly execution?: Execution | undefined;
  readonly nowMs: number;
}

export type NoOrderCode =
  'no_quote' | 'no_edge' | 'low_return' | 'holds_other_side' | 'at_target' | 'thin_book' | 'too_small';

export type Sizing =
  | {
      readonly kind: 'order';
      readonly terms: OrderTerms;
      /** If it all fills at its limit price and loses, fee included. */
      readonly worstLoss: Cash;
      /** The expected profit on a contract at the best offer, after its fee. */
      readonly edge: Price;
      readonly reason: string;
    }
  | { readonly kind: 'none'; readonly code: NoOrderCode; readonly reason: string };

/** The outcome to buy, and the offers within the limit price, all of which leave the least edge. */
interface Opening {
  readonly outcome: Outcome;
  readonly worth: Price;
  readonly edge: Price;
  readonly limit: Price;
  readonly offers: readonly Level[];
}

export const YEAR_MS = 365 * 86_400_000;
const REST_FOR_MS = 30 * 60_000;

const liquidityOf = ({ execution }: SizingFacts): Liquidity => (execution === 'rest' ? 'maker' : 'taker');

const none = (code: NoOrderCode, reason: string): Sizing => ({ kind: 'none', code, reason });

/** The buy that brings the stake in a market up to its fractional Kelly target. */
export function sizeOrder(facts: SizingFacts): Sizing {
  const { depth, staked, settings } = facts;
  const bid = depth.bids[0]?.[0];
  const ask = depth.asks[0]?.[0];
  if (bid === undefined && ask === undefined) return none('no_quote', 'The book is empty.');
  if (bid !== undefined && ask !== undefined && bid > ask) return none('no_quote', 'The book is crossed.');

  const openingOf = facts.execution === 'rest' ? restingFor : openingFor;
  const [opening] = outcomes
    .flatMap((outcome) => openingOf(outcome, facts) ?? [])
    .toSorted((a, b) => b.edge - a.edge);
  if (!opening)
    return none('no_edge', `No offer leaves an edge of ${describePrice(settings.minEdge)} after fees.`);
  const yearly = yearlyReturnOf(opening, facts);
  if (yearly < settings.yearlyReturnMin / ONE) {
    const [earned, wanted] = [yearly, settings.yearlyReturnMin / ONE].map((share) =>
      (share * 100).toFixed(1),
    );
    return none(
      'low_return',
      `It would earn ${earned}% a year on the capital that it locks, and ${wanted}% is wanted.`,
    );
  }
  const other = otherOutcome(opening.outcome);
  if (staked[other] > 0) {
    return none('holds_other_side', `${describeCash(staked[other])} is staked on ${other.toUpperCase()}.`);
  }
  return sizeOpening(opening, facts);
}

function openingFor(outcome: Outcome, facts: SizingFacts): Opening | undefined {
  const { probability, market, depth, settings } = facts;
  const worth = worthOf(outcome, probability) - fallSinceForecast(outcome, facts);
  const edgeAt = (price: Price): Price => worth - costOf(market.fees, price, 'taker');
  const leavesEdge = (price: Price): boolean => edgeAt(price) >= Math.max(1, settings.minEdge);
  const levels = levelsFacing({ outcome, side: 'buy' }, depth);
  const best = levels[0]?.[0];
  if (best === undefined || !leavesEdge(best)) return undefined;

  const highest = highestWhere(best, Math.min(best + settings.slippageMax, ONE - 1), leavesEdge);
  const limit = snapPrice(market, outcome, highest, 'down');
  if (limit === undefined) return undefined;
  return { outcome, worth, edge: edgeAt(best), limit, offers: levels.filter(([price]) => price <= limit) };
}

/** Joins the best bid, if that leaves an edge. What is already bid there stands in for the depth. */
function restingFor(outcome: Outcome, facts: SizingFacts): Opening | undefined {
  const { probability, market, depth, settings } = facts;
  const worth = worthOf(outcome, probability) - fallSinceForecast(outcome, facts);
  const bids = levelsFacing({ outcome, side: 'sell' }, depth);
  const limit = bids[0]?.[0];
  const offer = levelsFacing({ outcome, side: 'buy' }, depth)[0]?.[0];
  // Half the spread is no edge of the forecast's: a bid is filled when the price is about to fall through it.
  if (
    limit === undefined ||
    offer === undefined ||
    limit >= offer ||
    worth - (limit + offer) / 2 < settings.minEdge
  )
    return undefined;
  const edge = worth - costOf(market.fees, limit, 'maker');
  const near = bids
    .filter(([price]) => price >= limit - settings.slippageMax)
    .reduce((sum, [, size]) => sum + size, 0);
  return edge < Math.max(1, settings.minEdge)
    ? undefined
    : { outcome, worth, edge, limit, offers: [[limit, near]] };
}

/** A market with no close time is not held against a trade. */
function yearlyReturnOf({ worth, edge }: Opening, { market, nowMs }: SizingFacts): number {
  const lockedMs = (market.closeAtMs ?? nowMs) - nowMs;
  return lockedMs <= 0 ? Infinity : (edge / (worth - edge)) * (YEAR_MS / lockedMs);
}

/** A price that fell after the forecast knows something that the forecast did not, so it adds no edge. */
function fallSinceForecast(outcome: Outcome, { forecastMid, depth }: SizingFacts): Price {
  const [bid, ask] = [depth.bids[0]?.[0], depth.asks[0]?.[0]];
  const mid = midOf(bid, ask) ?? bid ?? ask;
  if (forecastMid === undefined || mid === undefined) return 0;
  return Math.max(0, mirrorPrice(outcome, forecastMid) - mirrorPrice(outcome, mid));
}

function sizeOpening(opening: Opening, facts: SizingFacts): Sizing {
  const { outcome, worth, edge, limit, offers } = opening;
  const { market, bankroll, lossMax, settings } = facts;
  const staked = facts.staked[outcome];
  const lossOf = (size: Size): Cash => {
    const fill = { side: 'buy', price: limit, size, liquidity: liquidityOf(facts) } as const;
    return grossOf(fill) + feeFor(market.fees, fill);
  };
  const topUpMin = shareOf(staked, settings.topUpShareMin, 'up');
  const lossMin = Math.max(shareOf(bankroll, settings.orderShareMin, 'up'), topUpMin);

  const target = targetStake(worth, worth - edge, facts);
  if (staked > 0 && target - staked < lossMin) {
    return none('at_target', `${describeCash(staked)} is staked, and the target is ${describeCash(target)}.`);
  }

  // Each dearer level supports a smaller stake, so take the level at which the most can be bought.
  const lot = lotOf(market);
  let offered: Size = 0;
  let wanted: Size = 0;
  for (const [price, size] of offers) {
    offered += size;
    const budget = Math.min(
      lossMax,
      targetStake(worth, costOf(market.fees, price, liquidityOf(facts)), facts) - staked,
    );
    const lots = highestWhere(0, Math.floor(offered / lot), (count) => lossOf(count * lot) <= budget);
    wanted = Math.max(wanted, lots * lot);
  }
  const available = roundToStep(mulDiv(offered, settings.depthShareMax, ONE, 'down'), lot, 'down');
  const size = Math.min(wanted, available);
  const worstLoss = lossOf(size);

  const isTrivial = (contracts: Size): boolean =>
    contracts < Math.max(lot, market.minSize) || lossOf(contracts) < topUpMin;
  if (isTrivial(available))
    return none('thin_book', `Too little is on offer at ${describePrice(limit)} or better.`);
  // The least stake is asked of the desk and not of the book, or a cheap offer would seldom be large enough.
  const isWorthOpening = Math.min(lossMax, target - staked) >= lossMin;
  // A fee rounded up to a whole cent can take all the edge of a tiny order.
  if (!isWorthOpening || isTrivial(size) || worstLoss >= mulDiv(size, worth, ONE, 'down')) {
    return none('too_small', `An order of ${describeCash(worstLoss)} is too small to place.`);
  }
  const isResting = facts.execution === 'rest';
  const life = isResting
    ? ({ type: 'post-only', expiresAtMs: facts.nowMs + REST_FOR_MS } as const)
    : ({ type: 'ioc' } as const);
  return {
    kind: 'order',
    terms: { marketId: market.id, outcome, side: 'buy', price: limit, size, ...life },
    worstLoss,
    edge,
    reason:
      `${outcome.toUpperCase()} is ${isResting ? 'bid' : 'offered'} at ${describePrice(offers[0]![0])} and valued at ${describePrice(worth)}, ` +
      `an edge of ${describePrice(edge)} after fees. The target stake is ${describeCash(target)}.`,
  };
}

/** For a contract that pays a dollar, Kelly stakes (worth − cost) ÷ (1 − cost) of the bankroll. */
function targetStake(worth: Price, cost: Price, { bankroll, settings }: SizingFacts): Cash {
  const share = mulDiv(settings.kellyFraction, worth - cost, ONE - cost, 'down');
  return shareOf(bankroll, Math.min(share, settings.stakeShareMax), 'down');
}
