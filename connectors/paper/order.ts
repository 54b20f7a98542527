import type { Price, Size } from '#base/money/index.ts';
import type { BookSide } from '#markets/book.ts';
import { feeFor, ROUNDED_FILLS_MAX, type FeeSchedule, type Liquidity } from '#markets/fees.ts';
import { bookSideOf, mirrorPrice, type OrderReport, type OrderTerms } from '#markets/order.ts';

export interface Progress {
  readonly filled: Size;
  /** The sequence of its last fill. */
  readonly fillCount: number;
}

/** `waiting` is for a book that it can meet: the next sample, or the end of a gap. */
type Stage = 'travelling' | 'waiting' | 'resting' | 'ended';

export class PaperOrder {
  readonly id: string;
  readonly terms: OrderTerms;
  readonly sentAtMs: number;
  readonly bookSide: BookSide;
  readonly opposingSide: BookSide;
  readonly yesPrice: Price;
  stage: Stage = 'travelling';
  /** What must trade at its price before its turn. */
  queueAhead: Size = 0;
  cancelAtMs = Infinity;
  #remaining: Size;
  #fillCount: number;
  #accepted: boolean;

  constructor(id: string, terms: OrderTerms, sentAtMs: number, progress: Progress | undefined) {
    this.id = id;
    this.terms = terms;
    this.sentAtMs = sentAtMs;
    this.bookSide = bookSideOf(terms);
    this.opposingSide = this.bookSide === 'bid' ? 'ask' : 'bid';
    this.yesPrice = mirrorPrice(terms.outcome, terms.price);
    this.#remaining = terms.size - (progress?.filled ?? 0);
    this.#fillCount = progress?.fillCount ?? 0;
    this.#accepted = progress !== undefined;
  }

  get remaining(): Size {
    return this.#remaining;
  }

  /** How far its limit reaches past a YES price. Below zero, it will not trade there. */
  reachPast(yesPrice: Price): Price {
    return this.bookSide === 'bid' ? this.yesPrice - yesPrice : yesPrice - this.yesPrice;
  }

  accept(atMs: number): OrderReport {
    this.#accepted = true;
    return { kind: 'accepted', orderId: this.id, atMs };
  }

  fill(atMs: number, yesPrice: Price, size: Size, liquidity: Liquidity, fees: FeeSchedule): OrderReport {
    const { marketId, outcome, side } = this.terms;
    const execution = { side, price: mirrorPrice(outcome, yesPrice), size, liquidity };
    const sequence = ++this.#fillCount;
    const rebate = fees.formula === 'kalshi' && sequence > ROUNDED_FILLS_MAX ? fees.cashStep : 0;
    const fee = Math.max(0, feeFor(fees, execution) - rebate);
    this.#remaining -= size;
    if (this.#remaining === 0) this.stage = 'ended';
    const orderId = this.id;
    const fill = { sequence, orderId, atMs, marketId, outcome, ...execution, fee };
    return { kind: 'fill', orderId, atMs, fill };
  }

  end(kind: 'cancelled' | 'expired', atMs: number, reason: string): OrderReport {
    this.stage = 'ended';
    return { kind, orderId: this.id, atMs, reason };
  }

  /** An order that the desk may already hold as open can no longer be rejected, only cancelled. */
  refuse(atMs: number, reason: string): OrderReport {
    this.stage = 'ended';
    return { kind: this.#accepted ? 'cancelled' : 'rejected', orderId: this.id, atMs, reason };
  }
}
