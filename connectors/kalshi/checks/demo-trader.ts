import { randomUUID } from 'node:crypto';
import { Refusal } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { ONE, type Size } from '#base/money/index.ts';
import { pause } from '#base/repeat.ts';
import type { Depth } from '#markets/book.ts';
import type { Market } from '#markets/market.ts';
import type { OrderTerms } from '#markets/order.ts';
import { isFields, readFields, type Fields } from '../../frames/fields.ts';
import { ORDERS_PATH, orderRequestOf, readCreated } from '../account/order-request.ts';
import { Portfolio } from '../account/portfolio.ts';
import { readPosition, type NamedRecord } from '../account/records.ts';
import { CALL_TOKENS, CHEAP_CALL_TOKENS, type KalshiClient } from '../api/client.ts';
import { readComplaint } from '../api/errors.ts';
import { tickerOf } from '../api/fields.ts';
import { KalshiSocket } from '../api/socket.ts';
import { readBook } from '../markets/book-poller.ts';
import { Catalog } from '../markets/catalog.ts';
import { Search } from '../markets/discovery.ts';

const MARKETS_CONSIDERED = 100;
const READS_MAX = 15;

export interface Placed extends NamedRecord {
  readonly orderId: string;
  readonly reply: Fields;
}

/** Trades play money for the demo checks, and keeps Kalshi's own words for them to judge. */
export class DemoTrader {
  readonly client: KalshiClient;
  readonly portfolio: Portfolio;
  readonly catalog: Catalog;
  readonly #log: Log;
  readonly #frames: Fields[] = [];
  #socket: KalshiSocket | undefined;

  constructor(client: KalshiClient, subaccount: number, log: Log) {
    this.client = client;
    this.portfolio = new Portfolio(client, subaccount);
    this.catalog = new Catalog(client);
    this.#log = log;
  }

  /** Busy markets on funded shards in which nothing is held, so that the checks disturb nothing. */
  async candidates(): Promise<Market[]> {
    const { cashByShard = {}, positions } = await this.portfolio.holdings([0, 2, 3]);
    const selection = { watchlist: [], filters: [{ marketsMax: MARKETS_CONSIDERED }] };
    const { markets } = await new Search(this.client, this.catalog, undefined).run(selection);
    return markets
      .filter(({ status, market }) => status === 'open' && (cashByShard[market.shard ?? 0] ?? 0) >= 2 * ONE)
      .map(({ market }) => market)
      .filter(({ id }) => !positions.some(({ marketId }) => marketId === id));
  }

  book({ id }: Market): Promise<Depth> {
    return this.client.get(`/markets/${encodeURIComponent(tickerOf(id))}/orderbook`, {}, readBook);
  }

  /** Positive for YES, and negative for NO. */
  async position({ id }: Market): Promise<Size> {
    const query = { ticker: tickerOf(id), subaccount: this.portfolio.subaccount };
    const rows = await this.client.list('/portfolio/positions', query, 'market_positions');
    const held = rows.map(readPosition).find((position) => position?.marketId === id);
    return held ? (held.outcome === 'yes' ? held.size : 0 - held.size) : 0;
  }

  /** Resolves once the socket is subscribed, or has had its chance. */
  async listen({ id }: Market): Promise<void> {
    const books = { channels: ['orderbook_delta'], market_tickers: [tickerOf(id)], use_yes_price: true };
    const socket = (this.#socket = new KalshiSocket(this.client, this.#log, {
      subscriptions: () => [books, { channels: ['fill', 'user_orders'] }],
      onSubscribed: () => undefined,
      onFrame: (frame) => void this.#frames.push(frame),
      onUnreadable: () => undefined,
    }));
    await this.eventually(() => socket.health.state === 'streaming' || undefined);
  }

  frame(type: string, venueOrderId?: string): Promise<Fields | undefined> {
    return this.eventually(() =>
      this.#frames
        .flatMap((frame) => (frame.type === type && isFields(frame.msg) ? [frame.msg] : []))
        .find((msg) => msg.order_id === venueOrderId),
    );
  }

  /** Reads trail writes, so it asks until there is an answer or that lag is well past. */
  async eventually<T>(read: () => T | undefined | Promise<T | undefined>): Promise<T | undefined> {
    for (let reads = 1; ; reads++) {
      const answer = await read();
      if (answer !== undefined || reads === READS_MAX) return answer;
      await pause(this.client.pace.rereadMs, this.client.signal);
    }
  }

  async place(
    market: Market,
    order: Omit<OrderTerms, 'marketId'>,
    orderId: string = randomUUID(),
  ): Promise<Placed> {
    const terms = { ...order, marketId: market.id };
    const reduces = terms.side === 'sell';
    const body = orderRequestOf({ id: orderId, terms, market, reduces }, this.portfolio.subaccount);
    await this.client.writes.take(CALL_TOKENS, this.client.signal);
    const reply = await this.client.call('POST', ORDERS_PATH, { body });
    if (reply.status >= 300) throw new Refusal('conflict', `Kalshi answered ${readComplaint(reply).text}`);
    return {
      ...readCreated(reply.json, orderId, terms),
      orderId,
      reply: readFields('the reply', reply.json),
    };
  }

  async cancel({ id }: Market, { venueOrderId }: Placed): Promise<void> {
    const query = { market_ticker: tickerOf(id), subaccount: this.portfolio.subaccount };
    await this.client.writes.take(CHEAP_CALL_TOKENS, this.client.signal);
    const reply = await this.client.call('DELETE', `${ORDERS_PATH}/${venueOrderId}`, { query });
    if (reply.status !== 200) throw new Refusal('conflict', `Kalshi answered ${readComplaint(reply).text}`);
  }

  async stop(): Promise<void> {
    await this.#socket?.close();
  }
}
