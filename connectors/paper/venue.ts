import type { Listing, MarketBoard } from '#markets/board.ts';
import type { MarketEvent, NewsEvent } from '#markets/events.ts';
import type { OrderReport, OrderTerms } from '#markets/order.ts';
import { crosses, matchQuotes, matchTrade, meetBook, obstacleIn, WOULD_TAKE } from './matching.ts';
import { PaperOrder, type Progress } from './order.ts';
import { UsedDepth } from './used-depth.ts';

const DEFAULT_LATENCY_MS = 250;
const NO_REPORTS: readonly OrderReport[] = Object.freeze([]);

/** Our part in one market. */
interface Presence {
  /** Oldest first. */
  readonly orders: Set<PaperOrder>;
  readonly used: UsedDepth;
}

/**
 * Fills orders against a board that the caller owns, on a clock that never steps back.
 * For each event: `advanceTo` its time, apply it to the board, then `observe` it.
 */
export class PaperVenue {
  readonly #board: Pick<MarketBoard, 'get'>;
  readonly #latencyMs: number;
  /** Oldest first, which is also the order of arrival. */
  readonly #orders = new Map<string, PaperOrder>();
  readonly #presences = new Map<string, Presence>();
  #nextDueMs = Infinity;

  constructor(
    board: Pick<MarketBoard, 'get'>,
    { latencyMs = DEFAULT_LATENCY_MS }: { latencyMs?: number } = {},
  ) {
    if (!(Number.isFinite(latencyMs) && latencyMs >= 0)) throw new RangeError('Latency must be 0 ms or more');
    this.#board = board;
    this.#latencyMs = latencyMs;
  }

  /** When an order next arrives, expires or is cancelled, with no event needed. Infinity if none will. */
  get nextDueMs(): number {
    return this.#nextDueMs;
  }

  /** After a restart, submit each open order again, oldest first, with its original terms and its progress. */
  submit(orderId: string, terms: OrderTerms, nowMs: number, progress?: Progress): void {
    if (this.#orders.has(orderId)) throw new Error(`Order ${orderId} is already at the paper venue`);
    const order = new PaperOrder(orderId, terms, nowMs, progress);
    if (!(order.remaining > 0)) throw new RangeError(`Order ${orderId} has nothing left to fill`);
    const presence = this.#presences.get(terms.marketId) ?? { orders: new Set(), used: new UsedDepth() };
    this.#presences.set(terms.marketId, presence);
    presence.orders.add(order);
    this.#orders.set(orderId, order);
    this.#nextDueMs = Math.min(this.#nextDueMs, this.#dueMs(order));
  }

  /** A cancel takes as long as an order, which may fill meanwhile. False when the order has already ended. */
  cancel(orderId: string, nowMs: number): boolean {
    const order = this.#orders.get(orderId);
    if (!order) return false;
    order.cancelAtMs = Math.min(order.cancelAtMs, nowMs + this.#latencyMs);
    this.#nextDueMs = Math.min(this.#nextDueMs, order.cancelAtMs);
    return true;
  }

  /** Does everything due up to and including `atMs`, against the books as they stand. */
  advanceTo(atMs: number): readonly OrderReport[] {
    if (atMs < this.#nextDueMs) return NO_REPORTS;
    const reports: OrderReport[] = [];
    for (const order of this.#orders.values()) {
      while (order.stage !== 'ended' && this.#dueMs(order) <= atMs) reports.push(...this.#doNext(order));
    }
    this.#sweep();
    return reports.sort((a, b) => a.atMs - b.atMs);
  }

  observe(event: MarketEvent): readonly OrderReport[] {
    if (event.kind === 'news') return NO_REPORTS;
    const presence = this.#presences.get(event.marketId);
    const listing = presence && this.#board.get(event.marketId);
    if (!listing) return NO_REPORTS;
    const reports = this.#react(event, listing, presence);
    // New terms may move the close.
    if (reports.length > 0 || event.kind === 'listed') this.#sweep();
    if (presence.orders.size === 0 && (presence.used.isEmpty || listing.status === 'settled')) {
      this.#presences.delete(event.marketId);
    }
    return reports;
  }

  /** Ends every order at once, as when a recording runs out. */
  endAll(atMs: number, reason: string): readonly OrderReport[] {
    const reports = [...this.#orders.values()].map((order) => order.end('cancelled', atMs, reason));
    this.#sweep();
    return reports;
  }

  #react(
    event: Exclude<MarketEvent, NewsEvent>,
    listing: Listing,
    { orders, used }: Presence,
  ): OrderReport[] {
    const { atMs } = event;
    const { status, book, market } = listing;
    if (status === 'closed' || status === 'settled' || atMs >= (market.closeAtMs ?? Infinity)) {
      const reason = `the market ${status === 'settled' ? 'settled' : 'closed'}`;
      return [...orders].map((order) => order.end('cancelled', atMs, reason));
    }
    const showsBook = book.sampled ? event.kind === 'snapshot' : event.kind !== 'trade';
    if (showsBook) used.follow(book, atMs);
    if (orders.size === 0) return [];

    const moment = { listing, used, atMs };
    const resting = obstacleIn(listing) ? [] : [...orders].filter(({ stage }) => stage === 'resting');
    if (event.kind === 'trade') return matchTrade(resting, event, moment);
    if (!showsBook) return [];
    const reports = matchQuotes(resting, moment);
    for (const order of orders) {
      if (order.stage === 'waiting' && atMs > order.sentAtMs) reports.push(...meetBook(order, moment));
    }
    return reports;
  }

  #closeAtMs({ terms, sentAtMs }: PaperOrder): number {
    return Math.max(sentAtMs, this.#board.get(terms.marketId)?.market.closeAtMs ?? Infinity);
  }

  #expiresAtMs({ terms, sentAtMs }: PaperOrder): number {
    return Math.max(sentAtMs, terms.expiresAtMs ?? Infinity);
  }

  #dueMs(order: PaperOrder): number {
    const arrivesAtMs = order.stage === 'travelling' ? order.sentAtMs + this.#latencyMs : Infinity;
    return Math.min(arrivesAtMs, order.cancelAtMs, this.#expiresAtMs(order), this.#closeAtMs(order));
  }

  #doNext(order: PaperOrder): OrderReport[] {
    const atMs = this.#dueMs(order);
    if (atMs === this.#closeAtMs(order)) return [order.end('cancelled', atMs, 'the market closed')];
    if (atMs === this.#expiresAtMs(order)) return [order.end('expired', atMs, 'it reached its expiry')];
    if (order.stage === 'travelling') return this.#arrive(order, atMs);
    return [order.end('cancelled', atMs, 'the desk cancelled it')];
  }

  #arrive(order: PaperOrder, atMs: number): OrderReport[] {
    const { marketId, type } = order.terms;
    const listing = this.#board.get(marketId);
    if (listing?.status !== 'open')
      return [order.refuse(atMs, `the market is ${listing?.status ?? 'not listed'}`)];
    order.stage = 'waiting';
    // The sample on the board is the one that prompted the order, and may be long gone.
    if (listing.book.sampled) return [order.accept(atMs)];
    if (type === 'post-only' && crosses(order, listing.book)) return [order.refuse(atMs, WOULD_TAKE)];
    const { used } = this.#presences.get(marketId)!;
    return [order.accept(atMs), ...meetBook(order, { listing, used, atMs })];
  }

  /** Forgets the orders that ended, and finds what is due next. */
  #sweep(): void {
    this.#nextDueMs = Infinity;
    for (const order of this.#orders.values()) {
      if (order.stage === 'ended') {
        this.#orders.delete(order.id);
        this.#presences.get(order.terms.marketId)?.orders.delete(order);
      } else {
        this.#nextDueMs = Math.min(this.#nextDueMs, this.#dueMs(order));
      }
    }
  }
}
