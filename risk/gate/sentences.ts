import { describeCash, formatCash, formatPrice, formatSize, type Cash } from '#base/money/index.ts';

import type { ApprovalReason, Denial, OverThreshold } from './verdict.ts';

export type Reason = Denial | ApprovalReason;

type Sentences = { readonly [Code in Reason['code']]: (reason: Reason & { code: Code }) => string };

/** Two amounts to the cent, or in full where that would make them look equal. */
function apart(first: Cash, second: Cash): [string, string] {
  if (describeCash(first) !== describeCash(second)) return [describeCash(first), describeCash(second)];
  return [`$${formatCash(first)}`, `$${formatCash(second)}`];
}

function overLimit(start: string): (reason: { loss: Cash; limit: Cash }) => string {
  return ({ loss, limit }) => `${start} ${apart(loss, limit).join(', over the limit of ')}.`;
}

function needsPerson(scope: string): (reason: OverThreshold) => string {
  return ({ newRisk, recentRisk, limit }) => {
    if (limit === 0) return 'This desk puts every order to a person.';
    const [total, threshold] = apart(recentRisk + newRisk, limit);
    return `It would bring new risk ${scope} to ${total} in 24 hours, and a person approves more than ${threshold}.`;
  };
}

const sentences: Sentences = {
  DESK_HALTED: () => 'The desk is halted.',
  DESK_REDUCE_ONLY: () => 'The desk may only reduce its risk, and this order does not.',
  FEED_DEAD: () => 'The price feed is down.',
  VENUE_UNAVAILABLE: ({ reason }) => `Its venue takes no such order now: ${reason.replace(/\.$/, '')}.`,
  UNRECONCILED: () => 'The ledger and its venue disagree, so the desk takes no new risk there.',
  PRICE_OUT_OF_RANGE: () => 'The price must be above 0 and below 1.',
  SIZE_OUT_OF_RANGE: ({ sizeMax }) =>
    `The size must be above 0 and at most ${formatSize(sizeMax)} contracts.`,
  EXPIRY_MISSING: () => 'A resting order needs an expiry.',
  EXPIRY_PASSED: ({ expiresAtMs }) => `The order expired at ${new Date(expiresAtMs).toISOString()}.`,
  MARKET_UNKNOWN: () => 'The desk does not follow this market.',
  MARKET_NOT_OPEN: ({ status }) => `The market is ${status}.`,
  MARKET_PAST_CLOSE: ({ closeAtMs }) => `The market closed at ${new Date(closeAtMs).toISOString()}.`,
  BOOK_UNKNOWN: ({ fault }) => `The order book is unknown: ${fault}.`,
  BOOK_CROSSED: ({ bid, ask }) =>
    `The order book is crossed: its bid of ${formatPrice(bid)} is above its ask of ${formatPrice(ask)}.`,
  BOOK_SIDE_EMPTY: ({ side }) => `The YES book has no ${side}s, so an immediate order has nothing to meet.`,
  PRICE_OFF_TICK: ({ price, tick }) =>
    `The market takes no orders at ${formatPrice(price)}: its prices move in steps of ${formatPrice(tick)}.`,
  SIZE_BELOW_MINIMUM: ({ size, sizeMin }) =>
    `A size of ${formatSize(size)} is below the market's minimum of ${formatSize(sizeMin)}.`,
  SIZE_OFF_STEP: ({ size, sizeStep }) =>
    `A size of ${formatSize(size)} is not a multiple of ${formatSize(sizeStep)}.`,
  INSUFFICIENT_CASH: ({ cashNeeded, cashFree }) =>
    `The order needs ${apart(cashNeeded, cashFree).join(', and the free cash at its venue is ')}.`,
  INSUFFICIENT_HOLDINGS: ({ size, sizeFree }) =>
    `The order would sell ${formatSize(size)}, and the desk holds ${formatSize(sizeFree)} that no other order has reserved.`,
  UNKNOWN_ORDER: ({ count }) =>
    `The fate of ${count === 1 ? 'an order' : `${count} orders`} in this market is unknown, so it takes no new risk.`,
  INSUFFICIENT_SHARD_CASH: ({ cashNeeded, cashFree }) =>
    `The order needs ${apart(cashNeeded, cashFree).join(", and the free cash in its market's shard is ")}.`,
  PRICE_COLLAR: ({ price, best, collar }) =>
    `A price of ${formatPrice(price)} is more than ${formatPrice(collar)} through the best quote, ${formatPrice(best)}.`,
  SELF_TRADE: ({ price }) => `It would trade against the desk's own order at ${formatPrice(price)}.`,
  DUPLICATE: () => 'An order with the same terms is already open.',
  MARKET_PAUSED: () => 'New risk in this market is paused.',
  STRATEGY_PAUSED: ({ strategy }) => `New risk by the strategy ${strategy} is paused.`,
  STRATEGY_IN_SHADOW: ({ strategy }) => `The strategy ${strategy} is in shadow: nobody has given it capital.`,
  FORECAST_OLD: ({ seconds, secondsMax }) =>
    `Its forecast is ${seconds} seconds old, and may be at most ${secondsMax}.`,
  NEAR_CLOSE: ({ seconds, secondsMin }) =>
    `The market closes in ${seconds} seconds, and new risk needs ${secondsMin}.`,
  DEPTH_SHARE: ({ size, sizeMax }) =>
    `A size of ${formatSize(size)} is over the ${formatSize(sizeMax)} that the visible depth allows.`,
  ORDER_RATE: ({ count, countMax }) =>
    `The desk has accepted ${count} orders in a minute, and may accept ${countMax}.`,
  TOO_MANY_PENDING: ({ count, countMax }) =>
    `Its author has ${count} requests waiting for a person, and may have ${countMax}.`,
  ORDER_LOSS: overLimit('This order could lose'),
  MARKET_LOSS: overLimit('With this order the market could lose'),
  EVENT_LOSS: overLimit('With this order the event could lose'),
  CATEGORY_LOSS: overLimit('With this order the markets of its category could lose'),
  STRATEGY_LOSS: overLimit('With this order the markets of its strategy could lose'),
  VENUE_LOSS: overLimit('With this order the positions at its venue could lose'),
  DESK_LOSS: overLimit('With this order the desk could lose'),
  BASKET_UNPAIRED: () =>
    'Legs at two venues must be the two markets of a confirmed pair, bought so that exactly one wins.',
  BASKET_NETS: () => 'The desk has a stake on the other side of a leg, which its venue would net against it.',
  UNWIND_LOSS: overLimit('With a leg missing, selling the rest back would lose'),
  OUTSIDE_BASKET: () => "The order goes beyond its basket's terms.",
  EVENT_NEW_RISK: needsPerson('in this event'),
  DESK_NEW_RISK: needsPerson('across the desk'),
  BASKET_LEG: ({ size }) =>
    `It would close ${formatSize(size)} contracts that are one leg of a basket or hedge a bet, and leave the rest unhedged.`,
  DAILY_LOSS: overLimit('Today the desk has lost'),
  DRAWDOWN: overLimit('From its peak, equity has fallen by'),
};

export const reasonCodes: readonly string[] = Object.keys(sentences);

/** One plain sentence for a denial, a reason for approval or a loss halt. */
export function describeReason<Code extends Reason['code']>(reason: Reason & { code: Code }): string {
  const code: Code = reason.code;
  return sentences[code](reason);
}
