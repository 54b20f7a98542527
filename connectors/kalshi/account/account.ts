import { createHash } from 'node:crypto';
import { messageOf } from '#base/errors.ts';
import { pause, repeat, type Repeating } from '#base/repeat.ts';
import type { OrderTerms } from '#markets/order.ts';
import { isFields, readId } from '../../frames/fields.ts';
import type { FeedHealth, Holdings, VenueAccount, VenueListener } from '../../venue/connection.ts';
import type { VenueReply } from '../../venue/http.ts';
import type { NewOrder, Prepared, SentOrder } from '../../venue/trading.ts';
import { CALL_TOKENS, CHEAP_CALL_TOKENS, type KalshiClient } from '../api/client.ts';
import { ignoring, readComplaint } from '../api/errors.ts';
import { tickerOf } from '../api/fields.ts';
import type { KalshiKey } from '../api/key.ts';
import { KalshiSocket } from '../api/socket.ts';
import type { KalshiMarkets } from '../markets/feed.ts';
import { backfill } from './backfill.ts';
import { Inquiry } from './inquiry.ts';
import { ORDERS_PATH, orderRequestOf, readCreated } from './order-request.ts';
import { Portfolio } from './portfolio.ts';
import { readVenueOrderId, type NamedRecord } from './records.ts';
import { Reporter } from './reporter.ts';
import { Standing } from './standing.ts';
import { accountSubscriber } from './stream.ts';

const DEFINITE_REFUSALS = [400, 401, 403, 404, 409, 410, 429, 451];
const CANCELS_RESERVED = 10;
const READS_AFTER_CANCEL = 3;
const STANDING_REFRESH_MS = 120_000;

/** Kalshi's private side, for one subaccount. */
export class KalshiAccount implements VenueAccount {
  readonly readLagMs = 5_000;
  readonly dust = 0;
  readonly #client: KalshiClient;
  readonly #key: KalshiKey;
  readonly #markets: KalshiMarkets;
  readonly #listener: VenueListener;
  readonly #portfolio: Portfolio;
  readonly #reporter: Reporter;
  readonly #inquiry: Inquiry;
  readonly #standing = new Standing();
  #socket: KalshiSocket | undefined;
  #readingStanding: Repeating | undefined;

  constructor(client: KalshiClient, key: KalshiKey, markets: KalshiMarkets, listener: VenueListener) {
    this.#client = client;
    this.#key = key;
    this.#markets = markets;
    this.#listener = listener;
    this.#portfolio = new Portfolio(client, key.subaccount);
    this.#reporter = new Reporter(listener);
    this.#inquiry = new Inquiry(client, this.#portfolio, this.#reporter);
  }

  async identify(): Promise<string> {
    const userId = await this.#client
      .get('/communications/id', {}, (body) => readId('communications_id', body.communications_id))
      .catch(ignoring('forbidden', 'not_found'));
    const name = userId ?? `key-${createHash('sha256').update(this.#key.keyId).digest('hex').slice(0, 16)}`;
    return `kalshi:${this.#client.hosts.environment}:${name}:${this.#key.subaccount}`;
  }

  listen(): void {
    if (this.#socket || this.#client.signal.aborted) return;
    const { log } = this.#listener;
    const { subaccount } = this.#key;
    this.#socket = new KalshiSocket(
      this.#client,
      log,
      accountSubscriber(subaccount, this.#reporter, this.#listener),
    );
    this.#markets.pauses.watch();
    this.#readingStanding = repeat(
      log,
      "Reading the Kalshi account's settings",
      STANDING_REFRESH_MS,
      async () => {
        const wasWarned = this.#standing.lapsesSoon;
        await this.#standing.read(this.#client, subaccount);
        if (this.#standing.lapsesSoon && !wasWarned)
          log.warn('Confirm your location at Kalshi again: it is due');
      },
    );
  }

  backfill(sinceMs: number): Promise<void> {
    const { followed } = this.#markets;
    return backfill({ portfolio: this.#portfolio, reporter: this.#reporter, followed }, sinceMs);
  }

  readHoldings(): Promise<Holdings> {
    const { pauses, followed } = this.#markets;
    return this.#portfolio.holdings([...pauses.shards, ...followed.markets().map(({ shard = 0 }) => shard)]);
  }

  holdOn({ marketId }: OrderTerms): string | undefined {
    const { pauses, followed } = this.#markets;
    const market = followed.marketOf(marketId);
    return (
      this.#client.blocked ??
      this.#client.clockFault ??
      followed.holdOn(marketId) ??
      this.#standing.holdOn(market) ??
      (pauses.isPaused(market?.shard) ? 'Kalshi has paused trading' : undefined)
    );
  }

  admit(): boolean {
    return this.#client.writes.tryTake(CALL_TOKENS, CANCELS_RESERVED * CHEAP_CALL_TOKENS);
  }

  prepare(order: NewOrder): Promise<Prepared> {
    return Promise.try(() => ({ request: orderRequestOf(order, this.#key.subaccount) }));
  }

  async send(order: SentOrder): Promise<void> {
    const atMs = Date.now();
    const body = order.request;
    if (atMs > order.sendByMs)
      return this.#reporter.doubt('refused', order.id, 'It was too late to send it.');
    if (!isFields(body) || body.client_order_id !== order.id || body.subaccount !== this.#key.subaccount) {
      return this.#reporter.doubt('refused', order.id, 'It was not prepared for this Kalshi account.');
    }
    let reply: VenueReply;
    let record: NamedRecord | undefined;
    try {
      reply = await this.#client.call('POST', ORDERS_PATH, { body, atMs });
      if (reply.status < 300) record = readCreated(reply.json, order.id, order.terms);
    } catch (error) {
      return this.#reporter.doubt('unknown', order.id, `Kalshi gave no readable reply: ${messageOf(error)}`);
    }
    if (record) this.#reporter.order(record);
    else this.#reportFailure(order, reply);
  }

  cancel(order: SentOrder): Promise<void> {
    return this.#quietly('A cancel at Kalshi failed', order, async () => {
      let venueOrderId = this.#inquiry.venueIdOf(order);
      if (!venueOrderId) {
        const found = await this.#inquiry.find(order);
        if (!found) return;
        this.#reporter.order(found);
        if (found.state !== 'open') return;
        venueOrderId = found.venueOrderId;
      }
      const wasTaken = await this.#askToCancel(order, venueOrderId);
      // Only the record tells how it ended, and the record trails the cancel.
      for (let reads = 1; ; reads++) {
        const record = await this.#inquiry.find({ ...order, venueOrderId });
        const isLast = !wasTaken || reads === READS_AFTER_CANCEL || (record && record.state !== 'open');
        if (isLast) return record && this.#reporter.order(record);
        await pause(this.#client.pace.rereadMs, this.#client.signal);
      }
    });
  }

  inquire(order: SentOrder): Promise<void> {
    return this.#quietly('An order could not be read at Kalshi', order, () => this.#inquiry.inquire(order));
  }

  health(): FeedHealth | undefined {
    return this.#socket?.health;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#socket?.close(), this.#readingStanding?.stop()]);
  }

  #reportFailure({ id, terms }: SentOrder, reply: VenueReply): void {
    const { status, code, text } = readComplaint(reply);
    if (status === 409 && (code === 'trading_is_paused' || code === 'exchange_is_paused')) {
      this.#markets.pauses.note(this.#markets.followed.marketOf(terms.marketId)?.shard);
    }
    if (this.#client.blocked) this.#listener.log.error(this.#client.blocked);
    // We never send an id twice, so a duplicate means that something on the way did, and the order is live.
    const isDefinite = DEFINITE_REFUSALS.includes(status) && code !== 'order_already_exists';
    this.#reporter.doubt(isDefinite ? 'refused' : 'unknown', id, `Kalshi answered ${text}`);
  }

  /** Gives whether Kalshi took it. A failure, even a 404, proves nothing of the order. */
  async #askToCancel({ id, terms }: SentOrder, venueOrderId: string): Promise<boolean> {
    const path = `${ORDERS_PATH}/${readVenueOrderId(venueOrderId)}`;
    // Without the ticker the cancel would go to shard 0.
    const query = { market_ticker: tickerOf(terms.marketId), subaccount: this.#key.subaccount };
    await this.#client.writes.take(CHEAP_CALL_TOKENS, this.#client.signal);
    const problem = await this.#client
      .call('DELETE', path, { query })
      .then((reply) => (reply.status === 200 ? undefined : readComplaint(reply).text), messageOf);
    if (problem) this.#listener.log.info({ orderId: id, problem }, 'Kalshi did not confirm a cancel');
    return !problem;
  }

  #quietly(failure: string, { id }: SentOrder, work: () => Promise<void>): Promise<void> {
    return work().catch((error) =>
      this.#listener.log.warn({ orderId: id, reason: messageOf(error) }, failure),
    );
  }
}
