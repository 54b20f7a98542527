import { quoted, readFields, readId, Unreadable, type Fields } from '../frames/fields.ts';
import type { VenueFill } from '../venue/trading.ts';
import type { Balances } from './balances.ts';
import type { Catalogue } from './catalogue.ts';
import { ID_PREFIX } from './gamma-row.ts';
import type { Link } from './link.ts';
import { readOrderRecord, type NamedRecord } from './order-record.ts';
import type { PrivateApi } from './private-api.ts';
import type { Query } from './rest.ts';
import { fillsOf } from './trade-record.ts';

const REMEMBERED_MAX = 10_000;
const TRADES_PER_POLL = 20;

/** Forgets the oldest entry once there are too many. */
export function remember<T>(entries: Map<string, T>, key: string, value: T): void {
  entries.delete(key);
  entries.set(key, value);
  if (entries.size > REMEMBERED_MAX) entries.delete(entries.keys().next().value!);
}

/** Turns the account's orders and trades into reports, whether they come by socket or by REST. */
export class Activity {
  readonly #link: Link;
  readonly #clob: PrivateApi;
  readonly #catalogue: Catalogue;
  readonly #balances: Balances;
  /** The venue may forget an order as soon as it ends. */
  readonly #records = new Map<string, NamedRecord>();
  /** Trades whose last step has not been seen. The socket can miss it. */
  readonly #unsettled = new Map<string, true>();

  constructor(link: Link, clob: PrivateApi, catalogue: Catalogue, balances: Balances) {
    this.#link = link;
    this.#clob = clob;
    this.#catalogue = catalogue;
    this.#balances = balances;
  }

  lastRecord(venueOrderId: string): NamedRecord | undefined {
    return this.#records.get(venueOrderId);
  }

  readRecord(value: unknown): NamedRecord {
    return readOrderRecord(value, Date.now() + this.#clob.clockOffsetMs);
  }

  /** A late message neither reopens an order nor takes back what has matched. */
  reportRecord(record: NamedRecord): void {
    const before = this.lastRecord(record.venueOrderId);
    const stands = before && before.state !== 'open' && record.state !== 'filled' ? before : record;
    const matched = Math.max(record.matched, before?.matched ?? 0);
    const merged = { ...stands, orderId: record.orderId ?? before?.orderId, matched };
    remember(this.#records, record.venueOrderId, merged);
    this.#link.report(merged);
  }

  watchTrade(tradeId: string): void {
    remember(this.#unsettled, tradeId, true);
  }

  /** Never rejects. */
  async hear(message: Fields): Promise<void> {
    try {
      if (message.event_type === 'order') this.reportRecord(this.readRecord(message));
      if (message.event_type !== 'trade') return;
      this.watchTrade(readId('id', message.id));
      // A fill is taken back only when REST agrees that it failed.
      const fills = await this.#fillsOf(message);
      this.#reportTrade(
        message,
        fills.map((fill) => (fill.status === 'voided' ? { ...fill, status: 'provisional' } : fill)),
      );
    } catch (error) {
      this.#link.warn('an account message was skipped', error);
      this.#link.mayHaveMissedReports();
    }
  }

  async backfill(sinceMs: number): Promise<void> {
    for (const row of await this.#clob.list('/data/orders')) {
      await this.#skippingUnreadable('an order', () => this.reportRecord(this.readRecord(row)));
    }
    await this.readTrades({ after: this.secondsBefore(sinceMs) });
  }

  /** The venue's whole second that is safely before our moment. */
  secondsBefore(atMs: number): number {
    return Math.max(0, Math.floor((atMs + this.#clob.clockOffsetMs) / 1_000) - 5);
  }

  /** Reports the fills that are wanted, and gives each of them once. */
  async readTrades(query: Query, isWanted: (fill: VenueFill) => boolean = () => true): Promise<VenueFill[]> {
    const found = new Map<string, VenueFill>();
    for (const row of await this.#clob.list('/data/trades', query)) {
      await this.#skippingUnreadable('a trade', async () => {
        const trade = readFields('a trade', row);
        const fills = await this.#fillsOf(trade);
        if (fills.some(isWanted)) this.#reportTrade(trade, fills);
        for (const fill of fills.filter(isWanted)) found.set(fill.key, fill);
      });
    }
    return [...found.values()];
  }

  /** In turns, so that a trade that never settles does not keep the others waiting. */
  async pollUnsettled(): Promise<void> {
    for (const id of this.#unsettled.keys().take(TRADES_PER_POLL).toArray()) {
      if (!this.#unsettled.has(id)) continue;
      this.watchTrade(id);
      await this.readTrades({ id });
    }
  }

  async #fillsOf(trade: Fields): Promise<VenueFill[]> {
    const conditionId = readId('market', trade.market).toLowerCase();
    const listing = await this.#catalogue.find(ID_PREFIX + conditionId);
    if (!listing) throw new Unreadable(`the terms of its market, ${quoted(conditionId)}, are unknown`);
    return fillsOf(trade, listing.market, listing.tokens, this.#balances.funder);
  }

  #reportTrade(trade: Fields, fills: readonly VenueFill[]): void {
    const tradeId = String(trade.id);
    if (fills.some(({ status }) => status === 'provisional')) this.watchTrade(tradeId);
    else this.#unsettled.delete(tradeId);
    for (const fill of fills) {
      this.#balances.noteChange(fill.marketId, fill.outcome);
      this.#link.report({
        kind: 'fill',
        fill: { ...fill, orderId: this.lastRecord(fill.venueOrderId!)?.orderId },
      });
    }
  }

  async #skippingUnreadable(what: string, read: () => void | Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.#link.warn(`${what} was skipped`, error);
    }
  }
}
