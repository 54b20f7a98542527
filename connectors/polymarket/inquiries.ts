import { rests } from '#markets/order.ts';
import { isFields } from '../frames/fields.ts';
import { TokenBucket } from '../venue/token-bucket.ts';
import type { SentOrder } from '../venue/trading.ts';
import { remember, type Activity } from './activity.ts';
import { ID_PREFIX } from './gamma-row.ts';
import type { Link } from './link.ts';
import type { NamedRecord } from './order-record.ts';
import { stateAfterMatching, type OrderState } from './order-reply.ts';
import type { PrivateApi } from './private-api.ts';
import { bodyOf } from './rest.ts';
import { readStoredOrder, type StoredOrder } from './stored-order.ts';

const UNFOUND =
  'Polymarket shows no record of the order. It drops some that have ended, so that does not prove that it never traded.';

/** Finds out what became of an order, and cancels it. Neither call rejects. */
export class Inquiries {
  readonly #link: Link;
  readonly #clob: PrivateApi;
  readonly #activity: Activity;
  /** The venue counts cancels apart from orders, so no burst of orders can use up their room. */
  readonly #cancels = new TokenBucket({ capacity: 110, refillPerSecond: 80 });
  readonly #missingSinceMs = new Map<string, number>();
  readonly #cancelled = new Map<string, true>();

  constructor(link: Link, clob: PrivateApi, activity: Activity) {
    this.#link = link;
    this.#clob = clob;
    this.#activity = activity;
  }

  async cancel(order: SentOrder): Promise<void> {
    try {
      await this.#cancels.take(1, this.#link.signal);
      const reply = await this.#clob.call({
        method: 'DELETE',
        path: '/order',
        body: { orderID: order.venueOrderId },
      });
      if (reply.status === 429) this.#cancels.empty();
      const body = bodyOf(`${this.#link.hosts.clob}/order`, reply);
      const confirmed = isFields(body) && [body.canceled].flat().includes(order.venueOrderId);
      if (confirmed) remember(this.#cancelled, order.id, true);
    } catch (error) {
      this.#link.warn('a cancel failed', error);
    }
    // The reply never says how much had filled.
    await this.inquire(order);
  }

  async inquire(order: SentOrder): Promise<void> {
    try {
      const stored = readStoredOrder(order);
      const state = await this.#stateOf(order, stored);
      if (!state) return this.#noteMiss(order);
      this.#missingSinceMs.delete(order.id);
      this.#activity.reportRecord({ ...state, orderId: order.id, venueOrderId: stored.id });
    } catch (error) {
      this.#link.warn('an order could not be read', error);
    }
  }

  async #stateOf(order: SentOrder, stored: StoredOrder): Promise<OrderState | undefined> {
    const { marketId, type, expiresAtMs = Infinity } = order.terms;
    const record = await this.#readRecord(stored.id);
    // By market, since the filter by asset sees only the taker's side of a trade.
    const query = {
      market: marketId.slice(ID_PREFIX.length),
      after: this.#activity.secondsBefore(stored.signedAtMs),
    };
    const fills = await this.#activity.readTrades(query, (fill) => fill.venueOrderId === stored.id);
    const traded = fills.reduce((sum, { status, size }) => sum + (status === 'voided' ? 0 : size), 0);
    const before = this.#activity.lastRecord(stored.id);
    const matched = Math.max(traded, record?.matched ?? 0, before?.matched ?? 0);

    const tookItsTurn = !rests(type) && (fills.length > 0 || (matched > 0 && record?.state !== 'open'));
    if (tookItsTurn || matched >= stored.shares) return stateAfterMatching(stored, matched);
    if (record) return { ...record, matched };
    if (before && before.state !== 'open') return { ...before, matched };
    if (this.#cancelled.has(order.id)) return { kind: 'order', state: 'cancelled', matched };
    // It is known to have arrived, its time is up, and its last trades have had time to show.
    const hasRunOut = (before || fills.length > 0) && Date.now() > expiresAtMs + this.#link.timings.missingMs;
    return hasRunOut ? { kind: 'order', state: 'expired', matched } : undefined;
  }

  async #readRecord(id: string): Promise<NamedRecord | undefined> {
    const isIt = (row: unknown): boolean => isFields(row) && String(row.id).toLowerCase() === id;
    const direct = await this.#clob.find(`/data/order/${id}`);
    const row = isIt(direct) ? direct : (await this.#clob.list('/data/orders', { id })).find(isIt);
    return row === undefined ? undefined : this.#activity.readRecord(row);
  }

  /** Reads lag, so one miss says nothing, and nor does any while the order could still be sent. */
  #noteMiss({ id, sendByMs }: SentOrder): void {
    const sinceMs = this.#missingSinceMs.get(id) ?? Date.now();
    remember(this.#missingSinceMs, id, sinceMs);
    if (Date.now() - sinceMs < this.#link.timings.missingMs || Date.now() <= sendByMs) return;
    this.#link.report({ kind: 'unfound', orderId: id, reason: UNFOUND });
  }
}
