import { createHash } from 'node:crypto';
import { depthOf, type Level } from '../common/book.ts';
import { decimalText, UNIT, type Micros } from '../common/decimal.ts';
import { SHARES_MIN, type Token } from './exchange/markets.ts';
import { ofOutcome } from './exchange/outcomes.ts';

interface WireLevel {
  readonly price: string;
  readonly size: string;
}

export interface WireBook {
  readonly market: string;
  readonly asset_id: string;
  readonly timestamp: string;
  readonly hash: string;
  readonly bids: readonly WireLevel[];
  readonly asks: readonly WireLevel[];
  readonly min_order_size: string;
  readonly tick_size: string;
  readonly neg_risk: boolean;
  readonly last_trade_price: string;
  readonly version?: 'v2';
}

/** The one book as a token's own, best level last. */
export function wireBook({ market, outcome }: Token, atMs: number): WireBook {
  const { bids, asks } = depthOf(market.book);
  const levels = (side: readonly Level[]): WireLevel[] =>
    side
      .map(([price, size]) => ({ price: decimalText(ofOutcome(outcome, price)), size: decimalText(size) }))
      .toReversed();
  // The order of the keys is part of the hash.
  const book: WireBook = {
    market: market.conditionId,
    asset_id: market.tokens[outcome],
    timestamp: String(atMs),
    hash: '',
    bids: levels(outcome === 'yes' ? bids : asks),
    asks: levels(outcome === 'yes' ? asks : bids),
    min_order_size: decimalText(SHARES_MIN),
    tick_size: decimalText(market.tick),
    neg_risk: market.negRisk,
    last_trade_price:
      market.lastPrice === undefined ? '' : decimalText(ofOutcome(outcome, market.lastPrice), 3),
    ...(market.version === 'v2' && { version: 'v2' }),
  };
  return { ...book, hash: createHash('sha1').update(JSON.stringify(book)).digest('hex') };
}

/** An empty side reads as 0 or 1. */
export function topOf({ market, outcome }: Token): { bid: Micros; ask: Micros } {
  const [bid, ask] = [market.book.bid[0]?.price ?? 0n, market.book.ask[0]?.price ?? UNIT];
  return outcome === 'yes' ? { bid, ask } : { bid: UNIT - ask, ask: UNIT - bid };
}

/** The payout once there is one, and until then the mid. */
export function worthOf(token: Token): Micros {
  const { bid, ask } = topOf(token);
  return token.market.result ? ofOutcome(token.outcome, token.market.result.payout) : (bid + ask) / 2n;
}

export function jsonNumber(value: Micros): number {
  return Number(decimalText(value));
}
