import type { Cash, Size } from '#base/money/index.ts';
import { missingLegLoss, purchaseOf, type BasketTerms } from '#markets/basket.ts';
import type { OrderTerms } from '#markets/order.ts';
import { netsOutcomes, venueOf } from '#markets/venues.ts';
import { limitInCash } from '../limits.ts';
import type { RiskState } from '../risk-state.ts';
import { approvalThresholds } from './checks.ts';
import { judge } from './gate.ts';
import type { GateRequest } from './request.ts';
import type { ApprovalReason, Denial, LimitUse, Verdict } from './verdict.ts';

type OfLeg = 'listing' | 'feedAlive' | 'venueHold' | 'unreconciled' | 'shardCash';

export interface BasketRequest extends Omit<GateRequest, OfLeg | 'terms' | 'risk' | 'heldAsLegs'> {
  readonly terms: BasketTerms;
  /** One for each leg of the terms, in the same order. */
  readonly legs: readonly Pick<GateRequest, OfLeg>[];
  readonly risk: RiskState;
}

/** Its figures are those of all legs together. Of each limit it gives the leg that uses most. */
export interface BasketVerdict extends Verdict {
  /** One that concerns a single leg names its market. */
  readonly denials: readonly (Denial & { readonly market?: string })[];
}

/** Whichever leg meets one of these, it is about the whole basket. */
const OF_THE_WHOLE: ReadonlySet<Denial['code']> = new Set([
  'DESK_HALTED',
  'DESK_REDUCE_ONLY',
  'STRATEGY_PAUSED',
  'STRATEGY_IN_SHADOW',
  'FORECAST_OLD',
  'ORDER_RATE',
  'EVENT_LOSS',
  'DESK_LOSS',
  'DAILY_LOSS',
  'DRAWDOWN',
] as const);

const sum = (amounts: readonly Cash[]): Cash => amounts.reduce((total, amount) => total + amount, 0);

/** Decides on all legs as one: each is judged with those before it reserved. It leaves nothing reserved. */
export function judgeBasket(request: BasketRequest): BasketVerdict {
  const { terms, legs, risk, approved, guards, pendingOfAgent: count } = request;
  const judgeLeg = (index: number): Verdict => {
    // By name, so that what a leg leaves out is never taken from the request.
    const { listing, feedAlive, venueHold, unreconciled, shardCash } = legs[index]!;
    return judge({
      ...{ ...request, listing, feedAlive, venueHold, unreconciled, shardCash },
      terms: purchaseOf(terms.legs[index]!, terms.size),
      approved: true,
    });
  };
  const alone = legs.map((_, index) => judgeLeg(index));
  const inTurn = legs.map(({ listing }, index) => {
    const verdict = judgeLeg(index);
    const isMeasured = listing && verdict.limitUse.length > 0;
    if (isMeasured)
      risk.hold(`supposed:${index}`, listing.market, purchaseOf(terms.legs[index]!, terms.size));
    return verdict;
  });
  for (const index of legs.keys()) risk.release(`supposed:${index}`);

  const newRisk = sum(inTurn.map((verdict) => verdict.newRisk));
  const limitUse = limitUseOf(alone, inTurn);
  const denials = [...denialsOfLegs(terms, inTurn), ...denialsOfWhole(request, limitUse)];
  let approvalReasons = denials.length > 0 || approved ? [] : approvalReasonsOf(request, newRisk);
  if (approvalReasons.length > 0 && count !== undefined && count >= guards.pendingPerAgent) {
    denials.push({ code: 'TOO_MANY_PENDING', count, countMax: guards.pendingPerAgent });
    approvalReasons = [];
  }
  const status =
    denials.length > 0 ? 'denied' : approvalReasons.length > 0 ? 'awaiting_approval' : 'accepted';
  return {
    ...{ status, denials, approvalReasons, newRisk, limitUse },
    worstLoss: sum(inTurn.map(({ worstLoss }) => worstLoss)),
    unapprovedRisk: status === 'accepted' && !approved ? newRisk : 0,
    reduces: false,
  };
}

function limitUseOf(alone: readonly Verdict[], inTurn: readonly Verdict[]): LimitUse[] {
  const uses = inTurn.flatMap(({ limitUse }, leg) =>
    limitUse.map((use, index) => ({
      ...use,
      rise: use.after - use.before,
      before: alone[leg]!.limitUse[index]!.before,
    })),
  );
  return [...Map.groupBy(uses, ({ name }) => name)].map(([name, ofName]) => {
    const { before, after, limit } = ofName.toSorted((a, b) => b.after - a.after)[0]!;
    // Neither of these two sees the legs that were reserved before it.
    const addsUp = name === 'orderLoss' || name === 'strategyLoss';
    return { name, before, limit, after: addsUp ? before + sum(ofName.map(({ rise }) => rise)) : after };
  });
}

function denialsOfLegs({ legs }: BasketTerms, verdicts: readonly Verdict[]): BasketVerdict['denials'] {
  const found = new Map<string, BasketVerdict['denials'][number]>();
  for (const [index, { marketId: market }] of legs.entries()) {
    for (const denial of verdicts[index]!.denials) {
      if (denial.code === 'ORDER_LOSS' || denial.code === 'STRATEGY_LOSS') continue;
      if (OF_THE_WHOLE.has(denial.code)) found.set(denial.code, denial);
      else found.set(`${denial.code} ${market}`, { ...denial, market });
    }
  }
  return [...found.values()];
}

function denialsOfWhole(request: BasketRequest, limitUse: readonly LimitUse[]): BasketVerdict['denials'] {
  const { terms, legs, risk, forecast, approved, nowMs, guards } = request;
  const denials: BasketVerdict['denials'][number][] = [];
  for (const { name, after: loss, limit } of limitUse) {
    if (name === 'orderLoss' && loss > limit) denials.push({ code: 'ORDER_LOSS', loss, limit });
    if (name === 'strategyLoss' && loss > limit) denials.push({ code: 'STRATEGY_LOSS', loss, limit });
  }
  const seconds = forecast && !approved ? Math.floor((nowMs - forecast.atMs) / 1_000) : 0;
  if (seconds > guards.forecastAgeSeconds)
    denials.push({ code: 'FORECAST_OLD', seconds, secondsMax: guards.forecastAgeSeconds });
  if (!isPairedIfNeeded(terms, risk)) denials.push({ code: 'BASKET_UNPAIRED' });

  const quoted = terms.legs.flatMap((leg, index) => {
    const { listing } = legs[index]!;
    if (!listing || listing.book.fault !== undefined) return [];
    return { ...leg, market: listing.market, depth: listing.book.depth() };
  });
  for (const leg of quoted) {
    // It would close that holding instead of opening a leg, and there would be nothing to sell back.
    if (netsOutcomes[leg.market.venue] && risk.hasStakeAgainst(leg.marketId, leg.outcome))
      denials.push({ code: 'BASKET_NETS', market: leg.marketId });
  }
  const loss = quoted.length === legs.length ? missingLegLoss(quoted, terms.size) : 0;
  if (loss > terms.unwindLossMax) denials.push({ code: 'UNWIND_LOSS', loss, limit: terms.unwindLossMax });
  return denials;
}

/** Legs at two venues must be one confirmed pair, bought so that exactly one of them wins. */
function isPairedIfNeeded({ legs }: Pick<BasketTerms, 'legs'>, risk: RiskState): boolean {
  if (new Set(legs.map(({ marketId }) => venueOf(marketId))).size === 1) return true;
  const [one, other] = legs;
  const pair = legs.length === 2 ? risk.pairs.confirmed(one!.marketId, other!.marketId) : undefined;
  return pair?.inverted === (one!.outcome === other!.outcome);
}

function approvalReasonsOf(
  { legs, risk, nowMs, limits, bankroll }: BasketRequest,
  newRisk: Cash,
): ApprovalReason[] {
  return approvalThresholds.flatMap(({ scope, name, code }) => {
    const recentRisk = Math.max(
      ...legs.map(({ listing }) => risk.unapprovedRisk(listing!.market.eventId, nowMs)[scope]),
    );
    const limit = limitInCash(limits, name, bankroll);
    return recentRisk + newRisk > limit ? { code, newRisk, recentRisk, limit } : [];
  });
}

/** What an accepted basket's terms still allow in the leg that an order is for. */
export interface BasketCover {
  readonly terms: BasketTerms;
  /** Provisional fills included. */
  readonly bought: Size;
  readonly sold: Size;
  /** A leg has filled, so the order completes or unwinds. */
  readonly isCommitted: boolean;
  /** A person approved the basket, so its orders count toward no threshold. */
  readonly approved: boolean;
}

/** What stops new risk must not leave one leg unhedged. All else that denies an order still does. */
const WAIVED_ONCE_COMMITTED: ReadonlySet<Denial['code']> = new Set([
  'DESK_REDUCE_ONLY',
  'UNRECONCILED',
  'MARKET_PAST_CLOSE',
  'UNKNOWN_ORDER',
  'MARKET_PAUSED',
  'STRATEGY_PAUSED',
  'STRATEGY_IN_SHADOW',
  'NEAR_CLOSE',
  'DEPTH_SHARE',
  'ORDER_RATE',
  'ORDER_LOSS',
  'MARKET_LOSS',
  'EVENT_LOSS',
  'CATEGORY_LOSS',
  'STRATEGY_LOSS',
  'VENUE_LOSS',
  'DESK_LOSS',
  'DAILY_LOSS',
  'DRAWDOWN',
] as const);

function isCovered(order: OrderTerms, { terms, bought, sold }: BasketCover): boolean {
  const leg = terms.legs.find(({ marketId }) => marketId === order.marketId);
  if (leg?.outcome !== order.outcome || order.type !== 'ioc') return false;
  return order.side === 'buy'
    ? order.price <= leg.price && bought + order.size <= terms.size
    : sold + order.size <= bought;
}

/** Decides on one order of an accepted basket. Release the leg's own reservation first. It never asks a person. */
export function judgeBasketOrder(request: Omit<GateRequest, 'approved'>, cover: BasketCover): Verdict {
  const verdict = judge({ ...request, approved: true });
  const isInside = isCovered(request.terms, cover);
  const denials: Denial[] = isInside
    ? verdict.denials.filter(({ code }) => !(cover.isCommitted && WAIVED_ONCE_COMMITTED.has(code)))
    : [...verdict.denials, { code: 'OUTSIDE_BASKET' }];
  const counts = denials.length === 0 && !cover.approved && request.terms.side === 'buy';
  return {
    ...verdict,
    status: denials.length > 0 ? 'denied' : 'accepted',
    denials,
    unapprovedRisk: counts ? verdict.newRisk : 0,
  };
}
