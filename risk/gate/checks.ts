import { ONE, type Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import { bookSideOf, mirrorPrice, rests, type OrderTerms } from '#markets/order.ts';
import { isOnGrid } from '#markets/price-grid.ts';
import { limitInCash } from '../limits.ts';
import type { GateRequest, Measurement } from './request.ts';
import type { ApprovalReason, Denial, LimitUse, LossLimitCode } from './verdict.ts';

/** Gives what it found, or false when the order passes. */
export type Check<Finding, Known> = (request: GateRequest, known: Known) => Finding | false;

/** Far above any real order, and low enough that every sum stays exact. */
const SIZE_MAX: Size = 1_000_000_000 * ONE;

export const isPriceInRange = ({ price }: OrderTerms): boolean =>
  Number.isInteger(price) && price > 0 && price < ONE;
export const isSizeInRange = ({ size }: OrderTerms): boolean =>
  Number.isInteger(size) && size > 0 && size <= SIZE_MAX;

/** Selling one side of a hedge raises the worst case, but a person must be able to close everything. */
export function isWayOut({ byPerson, terms }: GateRequest, measured: Measurement | undefined): boolean {
  return measured !== undefined && (measured.impact.reduces || (byPerson === true && terms.side === 'sell'));
}

/** Run on every order, even one that cannot be measured. */
export const requestChecks: readonly Check<Denial, Measurement | undefined>[] = [
  ({ deskState }) => deskState === 'halted' && { code: 'DESK_HALTED' },
  (request, measured) =>
    request.deskState === 'reduce-only' && !isWayOut(request, measured) && { code: 'DESK_REDUCE_ONLY' },
  ({ feedAlive }) => !feedAlive && { code: 'FEED_DEAD' },
  ({ venueHold }) => venueHold !== undefined && { code: 'VENUE_UNAVAILABLE', reason: venueHold },
  ({ listing }) => !listing && { code: 'MARKET_UNKNOWN' },
  ({ terms }) => !isPriceInRange(terms) && { code: 'PRICE_OUT_OF_RANGE' },
  ({ terms }) => !isSizeInRange(terms) && { code: 'SIZE_OUT_OF_RANGE', sizeMax: SIZE_MAX },
  ({ terms }) => rests(terms.type) && !Number.isFinite(terms.expiresAtMs) && { code: 'EXPIRY_MISSING' },
  ({ terms: { expiresAtMs }, nowMs }) =>
    expiresAtMs !== undefined && nowMs >= expiresAtMs && { code: 'EXPIRY_PASSED', expiresAtMs },
];

export const marketChecks: readonly Check<Denial, Listing>[] = [
  (_, { status }) => status !== 'open' && { code: 'MARKET_NOT_OPEN', status },

  (_, { book: { fault } }) => fault !== undefined && { code: 'BOOK_UNKNOWN', fault },
  (_, { book: { bid, ask } }) =>
    bid !== undefined && ask !== undefined && bid > ask && { code: 'BOOK_CROSSED', bid, ask },
  ({ terms }, { book }) => {
    const side = bookSideOf(terms) === 'bid' ? 'ask' : 'bid';
    const empty = book.fault === undefined && book[side] === undefined;
    return empty && !rests(terms.type) && { code: 'BOOK_SIDE_EMPTY', side };
  },
];

export const orderChecks: readonly Check<Denial, Measurement>[] = [
  ({ terms: { outcome, price } }, { listing: { market } }) => {
    const yesPrice = mirrorPrice(outcome, price);
    if (isOnGrid(market.grid, yesPrice)) return false;
    const range = market.grid.find(({ end }) => yesPrice <= end) ?? market.grid.at(-1);
    return { code: 'PRICE_OFF_TICK', price, tick: range?.step ?? ONE };
  },
  ({ terms: { size } }, { listing: { market } }) =>
    size < market.minSize && { code: 'SIZE_BELOW_MINIMUM', size, sizeMin: market.minSize },
  ({ terms: { size } }, { listing: { market } }) =>
    size % market.sizeStep !== 0 && { code: 'SIZE_OFF_STEP', size, sizeStep: market.sizeStep },
  (_, { impact: { cashNeeded, cashFree } }) =>
    cashNeeded > Math.max(0, cashFree) && { code: 'INSUFFICIENT_CASH', cashNeeded, cashFree },
  ({ shardCash }, { impact: { cashNeeded, reservedInShard } }) =>
    shardCash !== undefined &&
    cashNeeded > Math.max(0, shardCash - reservedInShard) && {
      code: 'INSUFFICIENT_SHARD_CASH',
      cashNeeded,
      cashFree: shardCash - reservedInShard,
    },
  ({ terms: { size } }, { impact }) =>
    impact.oversells && { code: 'INSUFFICIENT_HOLDINGS', size, sizeFree: impact.closable },
];

/** An order that reduces passes these. */
export const newRiskChecks: readonly Check<Denial, Measurement>[] = [
  (_, { impact: { unknownOrders } }) => unknownOrders > 0 && { code: 'UNKNOWN_ORDER', count: unknownOrders },
  // Polymarket's end date is no cut-off, and a position there must still be sellable.
  (
    { nowMs },
    {
      listing: {
        market: { closeAtMs },
      },
    },
  ) => closeAtMs !== undefined && nowMs >= closeAtMs && { code: 'MARKET_PAST_CLOSE', closeAtMs },
  ({ unreconciled }) => unreconciled === true && { code: 'UNRECONCILED' },
  lossLimit('orderLoss', 'ORDER_LOSS'),
  lossLimit('marketLoss', 'MARKET_LOSS'),
  lossLimit('eventLoss', 'EVENT_LOSS'),
  lossLimit('categoryLoss', 'CATEGORY_LOSS'),
  lossLimit('strategyLoss', 'STRATEGY_LOSS'),
  lossLimit('venueLoss', 'VENUE_LOSS'),
  lossLimit('deskLoss', 'DESK_LOSS'),
];

export const approvalThresholds = [
  { scope: 'event', name: 'approvalPerEvent', code: 'EVENT_NEW_RISK' },
  { scope: 'desk', name: 'approvalPerDesk', code: 'DESK_NEW_RISK' },
] as const;

/** Run on an order that nothing denies and no person has approved. */
export const approvalChecks: readonly Check<ApprovalReason, Measurement>[] = [
  ...approvalThresholds.map(approvalThreshold),
  ({ terms, heldAsLegs, byPerson }, { impact: { closes, closable } }) => {
    const legs = closes && !byPerson ? (heldAsLegs?.[closes] ?? 0) : 0;
    const size = Math.min(terms.size, closable) - Math.max(0, closable - legs);
    return size > 0 && { code: 'BASKET_LEG', size };
  },
];

function lossLimit(name: LimitUse['name'], code: LossLimitCode): Check<Denial, Measurement> {
  return (_, { limitUse }) => {
    const use = limitUse.find((each) => each.name === name);
    return use !== undefined && use.after > use.limit && { code, loss: use.after, limit: use.limit };
  };
}

function approvalThreshold({
  scope,
  name,
  code,
}: (typeof approvalThresholds)[number]): Check<ApprovalReason, Measurement> {
  return (request, measured) => {
    const { risk, nowMs, limits, bankroll } = request;
    const { newRisk } = measured.impact;
    const recentRisk = risk.unapprovedRisk(measured.listing.market.eventId, nowMs)[scope];
    const limit = limitInCash(limits, name, bankroll);
    // A threshold of zero puts every order to a person, even one that reduces.
    const isOver = newRisk > 0 && recentRisk + newRisk > limit && !isWayOut(request, measured);
    const needsPerson = limits[name] === 0 || isOver;
    return needsPerson && { code, newRisk, recentRisk, limit };
  };
}
