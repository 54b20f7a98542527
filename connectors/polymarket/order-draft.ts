import { Refusal } from '#base/errors.ts';
import { CENT, formatCash, formatPrice, formatSize, mulDiv, ONE } from '#base/money/index.ts';
import { roundToStep, valueOf, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import { rests, type OrderTerms, type Side } from '#markets/order.ts';
import { isOnGrid } from '#markets/price-grid.ts';
import type { Exchange } from './contracts.ts';
import type { Tokens } from './gamma-row.ts';

/** A resting order ends this long before its stated expiration. */
export const ENDS_EARLY_SECONDS = 60;
/** The venue's 180 s, and a little for the order's way there. */
const EXPIRATION_AHEAD_SECONDS_MIN = 185;
const MARKETABLE_BUY_MIN: Cash = ONE;
/** An immediate buy's cash ÷ shares must stay this close to its limit. */
const RATIO_SLACK: Price = 100;
const TICKS: readonly Price[] = [100_000, 10_000, 5_000, 2_500, 1_000, 100];

/** An order in the venue's terms, before it is signed. */
export interface Draft {
  readonly exchange: Exchange;
  readonly tokenId: string;
  readonly side: Side;
  readonly price: Price;
  readonly tick: Price;
  /** What we give and what we get, in millionths: cash and shares for a buy, the reverse for a sell. */
  readonly makerAmount: number;
  readonly takerAmount: number;
  readonly orderType: 'GTD' | 'FAK' | 'FOK';
  readonly postOnly: boolean;
  /** In seconds on the venue's clock, or 0. */
  readonly expiration: number;
}

type Amounts = Pick<Draft, 'makerAmount' | 'takerAmount'>;

const cannot = (what: string): Refusal => new Refusal('invalid_input', `Polymarket cannot take ${what}.`);

/** Whole cents, never more than the terms allow. Shares round down, or the signed ratio would miss the ask. */
function immediateBuy({ price, size }: OrderTerms, tick: Price): Amounts {
  const shareStep: Size = tick === TICKS[0] ? 1_000 : 100;
  const cashMax = roundToStep(valueOf(size, price, 'down'), CENT, 'down');
  for (let cash = cashMax; cash >= MARKETABLE_BUY_MIN; cash -= CENT) {
    const shares = roundToStep(mulDiv(cash, ONE, price, 'down'), shareStep, 'down');
    if (mulDiv(cash, ONE, shares, 'down') < price + RATIO_SLACK)
      return { makerAmount: cash, takerAmount: shares };
  }
  throw cannot(`an immediate buy of $${formatCash(cashMax)}: the least is $1.00`);
}

function amountsOf(terms: OrderTerms, tick: Price): Amounts {
  if (terms.side === 'buy' && !rests(terms.type)) return immediateBuy(terms, tick);
  const shares = roundToStep(terms.size, CENT, 'down');
  const cash = valueOf(shares, terms.price, 'down');
  return terms.side === 'buy'
    ? { makerAmount: cash, takerAmount: shares }
    : { makerAmount: shares, takerAmount: cash };
}

function expirationOf({ expiresAtMs }: OrderTerms, clockOffsetMs: number): number {
  if (expiresAtMs === undefined) throw cannot('a resting order from this desk without an expiry');
  const expiration = Math.floor((expiresAtMs + clockOffsetMs) / 1_000) + ENDS_EARLY_SECONDS;
  if (expiration - (Date.now() + clockOffsetMs) / 1_000 >= EXPIRATION_AHEAD_SECONDS_MIN) return expiration;
  const secondsMin = EXPIRATION_AHEAD_SECONDS_MIN - ENDS_EARLY_SECONDS;
  throw cannot(`a resting order that expires in less than ${secondsMin} seconds`);
}

export function draftOrder(terms: OrderTerms, market: Market, tokens: Tokens, clockOffsetMs: number): Draft {
  const { outcome, side, price, size, type } = terms;
  const tick = market.grid[0]?.step ?? 0;
  if (!TICKS.includes(tick)) throw cannot(`an order on a tick of ${formatPrice(tick)}`);
  if (!isOnGrid(market.grid, price)) {
    throw cannot(`a price of ${formatPrice(price)} on a tick of ${formatPrice(tick)}`);
  }
  const sizeMin = Math.max(market.minSize, CENT);
  if (size < sizeMin) throw cannot(`${formatSize(size)} shares: the least is ${formatSize(sizeMin)}`);
  return {
    exchange: tokens.exchange,
    tokenId: tokens[outcome],
    side,
    price,
    tick,
    ...amountsOf(terms, tick),
    orderType: rests(type) ? 'GTD' : type === 'fok' ? 'FOK' : 'FAK',
    postOnly: type === 'post-only',
    expiration: rests(type) ? expirationOf(terms, clockOffsetMs) : 0,
  };
}
