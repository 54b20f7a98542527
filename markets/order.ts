import { ONE, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { BookSide } from './book.ts';
import type { Liquidity } from './fees.ts';

export const outcomes = ['yes', 'no'] as const;
export type Outcome = (typeof outcomes)[number];

export const sides = ['buy', 'sell'] as const;
export type Side = (typeof sides)[number];

/** Immediate-or-cancel, fill-or-kill, and two kinds that rest until `expiresAtMs`. */
export const orderTypes = ['ioc', 'fok', 'rest', 'post-only'] as const;
export type OrderType = (typeof orderTypes)[number];

/** An order buys or sells one outcome, at that outcome's own price or better. */
export interface OrderTerms {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly side: Side;
  readonly price: Price;
  readonly size: Size;
  readonly type: OrderType;
  /** On the desk's clock. Every resting order has one. */
  readonly expiresAtMs?: number;
}

export interface Fill {
  /** Counts from 1 within its order, so that a repeated report is recognised. */
  readonly sequence: number;
  readonly orderId: string;
  readonly atMs: number;
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly side: Side;
  /** In the outcome's own terms. */
  readonly price: Price;
  readonly size: Size;
  readonly fee: Cash;
  readonly liquidity: Liquidity;
}

/** What a venue says of an order. A complete order needs no report beyond its last fill. */
export type OrderReport =
  | { readonly kind: 'accepted'; readonly orderId: string; readonly atMs: number }
  | { readonly kind: 'fill'; readonly orderId: string; readonly atMs: number; readonly fill: Fill }
  | {
      readonly kind: 'rejected' | 'cancelled' | 'expired';
      readonly orderId: string;
      readonly atMs: number;
      readonly reason: string;
    };

export const rests = (type: OrderType): boolean => type === 'rest' || type === 'post-only';

export const otherOutcome = (outcome: Outcome): Outcome => (outcome === 'yes' ? 'no' : 'yes');

/** Converts an outcome's price to YES terms, or a YES price to that outcome's terms: it is its own inverse. */
export const mirrorPrice = (outcome: Outcome, price: Price): Price =>
  outcome === 'yes' ? price : ONE - price;

/** The side of the YES book on which the order would rest. It trades against the other one. */
export function bookSideOf({ outcome, side }: Pick<OrderTerms, 'outcome' | 'side'>): BookSide {
  return (outcome === 'yes') === (side === 'buy') ? 'bid' : 'ask';
}
