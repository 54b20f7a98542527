import type { Cash, Price, Size } from '#base/money/index.ts';
import type { Liquidity } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import type { OrderTerms, Outcome, Side } from '#markets/order.ts';

export interface NewOrder {
  /** Ours: a UUID that no other order has had. */
  readonly id: string;
  readonly terms: OrderTerms;
  readonly market: Market;
  /** It only closes what is held, so a venue that can enforce that should. */
  readonly reduces: boolean;
}

/** An order's identity and exact terms. It is stored before anything leaves, so it holds no secret. */
export interface Prepared {
  /** Where the venue's id can be known before sending. */
  readonly venueOrderId?: string | undefined;
  /** Plain JSON that only its own connector reads. */
  readonly request?: unknown;
}

export interface SentOrder extends Prepared {
  readonly id: string;
  readonly terms: OrderTerms;
  /** When it was accepted by the gate, on the desk's clock. */
  readonly atMs: number;
  /** No request that could create the order is stamped later than this. */
  readonly sendByMs: number;
}

/** A venue names an order by our id, by its own, or by both. An order placed by hand has only the venue's. */
export interface OrderNames {
  readonly orderId?: string | undefined;
  readonly venueOrderId?: string | undefined;
}

export interface VenueFill extends OrderNames {
  /** The same however and however often the fill is reported, and unique within the account. */
  readonly key: string;
  readonly atMs: number;
  readonly marketId: string;
  /** A venue with one book may give a sale of YES as a purchase of NO. The desk restates it as its order was. */
  readonly outcome: Outcome;
  readonly side: Side;
  readonly price: Price;
  readonly size: Size;
  readonly fee: Cash;
  readonly liquidity: Liquidity;
  /** Only `confirmed` and `voided` are final. */
  readonly status: 'provisional' | 'confirmed' | 'voided';
}

/** What a venue's own record says of an order. */
export interface OrderRecord extends OrderNames {
  readonly kind: 'order';
  readonly state: 'open' | 'filled' | 'cancelled' | 'expired';
  /** All that has matched, provisional fills too. The desk keeps an ended order reserved until it has that much. */
  readonly matched: Size;
  readonly reason?: string | undefined;
}

/**
 * - `refused`: the venue said no, or the order certainly never left.
 * - `unknown`: it may or may not have arrived.
 * - `absent`: the venue's records prove that it never arrived, and it no longer can.
 * - `unfound`: it cannot be found, but that proves nothing, so a person must say.
 */
export interface OrderDoubt {
  readonly kind: 'refused' | 'unknown' | 'absent' | 'unfound';
  readonly orderId: string;
  readonly reason: string;
}

/** Reports may be repeated, late or out of order. A connector never guesses one from an error. */
export type VenueReport = OrderRecord | OrderDoubt | { readonly kind: 'fill'; readonly fill: VenueFill };

/**
 * Where orders go: Kalshi, Polymarket or the paper venue. Every outcome arrives as a report, so the
 * three calls that reach the venue never reject. Each resolves once it has reported all that it learned.
 */
export interface TradingVenue {
  /** Why the venue takes no such order at present, such as a pause or a refused key. Cancels are never held. */
  holdOn(terms: OrderTerms): string | undefined;
  /** Takes an order's share of the rate limit now, so that nothing waits after the commit. False when there is none. */
  admit(): boolean;
  /** Makes no request. Throws a `Refusal` when the venue cannot express the terms. */
  prepare(order: NewOrder): Promise<Prepared>;
  /** Called at most once for an order, and never retries. */
  send(order: SentOrder): Promise<void>;
  /** Asks once, by id, and then reports the order's record. The desk asks again until the order has ended. */
  cancel(order: SentOrder): Promise<void>;
  /** Reads the order's record and its fills. It never sends the order. */
  inquire(order: SentOrder): Promise<void>;
}
