import { pause } from '#base/repeat.ts';
import { isFields } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { SentOrder } from '../../venue/trading.ts';
import { SIGNATURE_WINDOW_MS, type KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { tickerOf } from '../api/fields.ts';
import type { Portfolio } from './portfolio.ts';
import { readFill, readOrder, type NamedRecord } from './records.ts';
import { readEach, type Reporter } from './reporter.ts';

/** A request that arrived at the last moment takes time too, and `as_of_time` is only roughly right. */
const ABSENCE_MARGIN_MS = 15_000;
const ASK_PERSON_AFTER_MS = 90_000;
const MISSES_FOR_ABSENCE = 3;
const SEARCH_MARGIN_MS = 300_000;

const searchFromMs = ({ atMs, sendByMs }: SentOrder): number => Math.min(atMs, sendByMs) - SEARCH_MARGIN_MS;

/** Finds out what became of an order, from Kalshi's records alone. */
export class Inquiry {
  readonly #client: KalshiClient;
  readonly #portfolio: Portfolio;
  readonly #reporter: Reporter;

  constructor(client: KalshiClient, portfolio: Portfolio, reporter: Reporter) {
    this.#client = client;
    this.#portfolio = portfolio;
    this.#reporter = reporter;
  }

  venueIdOf(order: SentOrder): string | undefined {
    return order.venueOrderId || this.#reporter.venueIdOf(order.id);
  }

  async find(order: SentOrder): Promise<NamedRecord | undefined> {
    const venueOrderId = this.venueIdOf(order);
    let record = venueOrderId ? await this.#portfolio.order(venueOrderId) : undefined;
    if (!record) {
      // Kalshi cannot filter by our id.
      const ticker = tickerOf(order.terms.marketId);
      const rows = await this.#portfolio.since('orders', searchFromMs(order), { ticker });
      const row = rows.find((listed) => isFields(listed) && listed.client_order_id === order.id);
      record = row === undefined ? undefined : readOrder(row);
    }
    return record && { ...record, orderId: order.id };
  }

  async inquire(order: SentOrder): Promise<void> {
    const record = (await this.find(order)) ?? (await this.#searchAgain(order));
    if (!record) return;
    this.#reporter.order(record);
    if (record.matched === 0) return;
    const filter = { ticker: tickerOf(order.terms.marketId), order_id: record.venueOrderId };
    const rows = await this.#portfolio.since('fills', searchFromMs(order), filter);
    const { items, failure } = readEach('fills', rows, readFill);
    for (const fill of items.reverse().sort((a, b) => a.atMs - b.atMs)) {
      if (fill.venueOrderId === record.venueOrderId) this.#reporter.fill(fill);
    }
    if (failure) throw failure;
  }

  /** Gives the order if it turns up. Otherwise it reports what the misses prove. */
  async #searchAgain(order: SentOrder): Promise<NamedRecord | undefined> {
    const unproven = await this.#whyMissesProveNothing(order);
    for (let miss = 0; !unproven && miss < MISSES_FOR_ABSENCE; miss++) {
      if (miss > 0) await pause(this.#client.pace.rereadMs, this.#client.signal);
      const record = await this.find(order);
      if (record) return record;
    }
    // The socket may have named it meanwhile.
    const doubt = this.venueIdOf(order) ? 'it once gave the order an id' : unproven;
    // A person who is asked while the order can still arrive would be misled.
    if (doubt && Date.now() < order.sendByMs + ASK_PERSON_AFTER_MS) return undefined;
    if (doubt) this.#reporter.doubt('unfound', order.id, `Kalshi does not list the order, but ${doubt}.`);
    else this.#reporter.doubt('absent', order.id, 'Kalshi never received the order, and no longer can.');
    return undefined;
  }

  async #whyMissesProveNothing(order: SentOrder): Promise<string | undefined> {
    const asOfMs = await this.#client
      .get('/exchange/user_data_timestamp', {}, (body) => readTime('as_of_time', body.as_of_time))
      .catch(ignoring('not_found', 'unavailable'));
    if (asOfMs === undefined) return 'it does not say how current its records are';
    // Kalshi judges a signature by its own clock, so ours does not enter into this.
    const isPast = asOfMs > order.sendByMs + SIGNATURE_WINDOW_MS + ABSENCE_MARGIN_MS;
    return isPast ? undefined : 'its records do not yet reach the last moment at which it could arrive';
  }
}
