import { mulDiv, ONE } from '#base/money/index.ts';
import { bookSideOf, mirrorPrice, rests, type OrderTerms } from '#markets/order.ts';
import type { Check } from './checks.ts';
import type { Measurement } from './request.ts';
import type { Denial } from './verdict.ts';

const yesPriceOf = ({ outcome, price }: OrderTerms): number => mirrorPrice(outcome, price);

/** How far the order's price reaches past a YES price on the other side. Zero or more would trade with it. */
function reachPast(terms: OrderTerms, yesPrice: number): number {
  return bookSideOf(terms) === 'bid' ? yesPriceOf(terms) - yesPrice : yesPrice - yesPriceOf(terms);
}

const facingSideOf = (terms: OrderTerms): 'bid' | 'ask' => (bookSideOf(terms) === 'bid' ? 'ask' : 'bid');

/** Whether an order would trade against another that rests. */
export const wouldMeet = (terms: OrderTerms, other: OrderTerms): boolean =>
  other.marketId === terms.marketId &&
  rests(other.type) &&
  bookSideOf(other) !== bookSideOf(terms) &&
  reachPast(terms, yesPriceOf(other)) >= 0;

const isSame = (a: OrderTerms, b: OrderTerms): boolean =>
  a.outcome === b.outcome &&
  a.side === b.side &&
  a.price === b.price &&
  a.size === b.size &&
  a.type === b.type;

/** Run on every order, since closing a position is no reason to do it at any price. */
export const conductChecks: readonly Check<Denial, Measurement>[] = [
  ({ terms, guards: { collar } }, { listing: { book } }) => {
    const best = book[facingSideOf(terms)];
    if (best === undefined || reachPast(terms, best) <= collar) return false;
    return { code: 'PRICE_COLLAR', price: terms.price, best: mirrorPrice(terms.outcome, best), collar };
  },
  ({ terms }, { impact: { open } }) => {
    const own = open.find((other) => !other.awaitsApproval && wouldMeet(terms, other.terms));
    return (
      own !== undefined && { code: 'SELF_TRADE', price: mirrorPrice(terms.outcome, yesPriceOf(own.terms)) }
    );
  },
  // A person who sends the same immediate order twice, under two ids, means it.
  ({ terms, pendingOfAgent, approved }, { impact: { open } }) =>
    !approved &&
    (pendingOfAgent !== undefined || rests(terms.type)) &&
    open.some((other) => isSame(other.terms, terms)) && { code: 'DUPLICATE' },
];

/** An order that reduces passes these. */
export const entryChecks: readonly Check<Denial, Measurement>[] = [
  ({ terms, paused }) => paused?.markets.includes(terms.marketId) === true && { code: 'MARKET_PAUSED' },
  ({ forecast, paused }) =>
    forecast !== undefined &&
    paused?.strategies.includes(forecast.strategy) === true && {
      code: 'STRATEGY_PAUSED',
      strategy: forecast.strategy,
    },
  ({ forecast, inShadow, byPerson }) =>
    forecast !== undefined &&
    inShadow === true &&
    !byPerson && { code: 'STRATEGY_IN_SHADOW', strategy: forecast.strategy },
  // A person who approves has seen the forecast's age and the price beside it.
  ({ forecast, approved, nowMs, guards: { forecastAgeSeconds: secondsMax } }) => {
    const seconds = forecast && !approved ? Math.floor((nowMs - forecast.atMs) / 1_000) : 0;
    return seconds > secondsMax && { code: 'FORECAST_OLD', seconds, secondsMax };
  },
  ({ nowMs, guards: { closeMarginSeconds: secondsMin } }, { listing: { market } }) => {
    const seconds = Math.floor(((market.closeAtMs ?? Infinity) - nowMs) / 1_000);
    return (
      nowMs < (market.closeAtMs ?? 0) && seconds < secondsMin && { code: 'NEAR_CLOSE', seconds, secondsMin }
    );
  },
  // A sample may show only the top of its book, or a size that was assumed.
  ({ terms, guards }, { listing: { book } }) => {
    const side = facingSideOf(terms);
    const best = book[side];
    if (best === undefined || book.sampled || (rests(terms.type) && reachPast(terms, best) < 0)) return false;
    const enough = guards.depthShare === 0 ? ONE : Math.ceil((terms.size / guards.depthShare) * ONE) + 1;
    const visible = Math.min(enough, book.sizeUpTo(side, enough));
    const sizeMax = mulDiv(visible, guards.depthShare, ONE, 'down');
    return terms.size > sizeMax && { code: 'DEPTH_SHARE', size: terms.size, sizeMax };
  },
  ({ risk, nowMs, guards: { ordersPerMinute: countMax } }) => {
    const count = risk.ordersInLastMinute(nowMs);
    return count >= countMax && { code: 'ORDER_RATE', count, countMax };
  },
];
