import { repeat, type Repeating } from '#base/repeat.ts';
import type { Market } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import type {
  Catalogued,
  Discovery,
  FeedHealth,
  MarketSelection,
  PastCandle,
} from '../../venue/connection.ts';
import type { Span, VenueListener, VenueMarkets } from '../../venue/connection.ts';
import type { KalshiClient } from '../api/client.ts';
import { tickerOf } from '../api/fields.ts';
import { BookPoller } from './book-poller.ts';
import { BookStream } from './book-stream.ts';
import { TrustedBooks, type BookSource } from './books.ts';
import { readCandles } from './candles.ts';
import { Catalog, withoutTags } from './catalog.ts';
import { Search } from './discovery.ts';
import { CACHE_MS, Followed } from './followed.ts';
import { Pauses } from './pauses.ts';

const CLOCK_CHECK_MS = 1_000;

/** Kalshi's public side. */
export class KalshiMarkets implements VenueMarkets {
  readonly pauses: Pauses;
  readonly followed: Followed;
  readonly #client: KalshiClient;
  readonly #listener: VenueListener;
  readonly #catalog: Catalog;
  readonly #books: TrustedBooks;
  readonly #source: BookSource;
  #refreshing: Repeating | undefined;
  #clockCheck: NodeJS.Timeout | undefined;
  #afterCache: NodeJS.Timeout | undefined;

  constructor(client: KalshiClient, listener: VenueListener, hasKey: boolean) {
    this.#client = client;
    this.#listener = listener;
    this.#catalog = new Catalog(client);
    this.pauses = new Pauses(client, listener.log);
    const followed = (this.followed = new Followed(this.#catalog, this.pauses, listener));
    const books = (this.#books = new TrustedBooks(listener));
    this.#source = hasKey
      ? new BookStream({ client, followed, books, listener, onStale: (what) => this.#refreshSoon(what) })
      : new BookPoller(client, followed, books, listener.log);
  }

  discover(selection: MarketSelection, during?: Span): Promise<Discovery> {
    return new Search(this.#client, this.#catalog, during).run(selection);
  }

  async lookUp(marketIds: readonly string[]): Promise<Catalogued[]> {
    const tickers = marketIds.filter((id) => venueOf(id) === 'kalshi').map(tickerOf);
    const onLeftOut = (ticker: string, reason: string): void =>
      this.#listener.log.warn({ ticker, reason }, 'A Kalshi market is left out');
    const rows = await this.#catalog.rows(tickers, onLeftOut);
    return (await this.#catalog.describe(rows, onLeftOut)).map(withoutTags);
  }

  candles(market: Market, span: Span, periodMinutes: number): Promise<PastCandle[]> {
    return readCandles({ client: this.#client, catalog: this.#catalog }, market, span, periodMinutes);
  }

  follow(markets: readonly Catalogued[]): void {
    if (this.#client.signal.aborted) return;
    this.#forgetSettled();
    const wanted = new Set(markets.map(({ market }) => market.id));
    const dropped = this.#books.ids().filter((marketId) => !wanted.has(marketId));
    this.#books.distrust(dropped, 'it is no longer followed');
    const hasNew = this.followed.replace(markets);
    this.#source.sync();
    if (this.followed.markets().length === 0) return;

    if (hasNew) this.#refreshing?.hurry();
    const { marketRefreshMs } = this.#client.pace;
    this.#refreshing ??= repeat(this.#listener.log, "Refreshing Kalshi's markets", marketRefreshMs, () =>
      this.followed.refresh(),
    );
    this.#clockCheck ??= setInterval(() => {
      this.followed.tellStatuses();
      if (this.#forgetSettled()) this.#source.sync();
    }, CLOCK_CHECK_MS);
    this.pauses.watch();
  }

  health(): FeedHealth | undefined {
    return this.#source.health();
  }

  async stop(): Promise<void> {
    clearInterval(this.#clockCheck);
    clearTimeout(this.#afterCache);
    await Promise.all([this.#source.stop(), this.#refreshing?.stop(), this.pauses.stop()]);
  }

  #forgetSettled(): boolean {
    const settled = this.#books.ids().filter((marketId) => !this.followed.marketOf(marketId));
    for (const marketId of settled) this.#books.forget(marketId);
    return settled.length > 0;
  }

  /** Now, and once more when Kalshi's cache has surely caught up. */
  #refreshSoon(what: 'markets' | 'fees'): void {
    const refresh = (): void => {
      if (what === 'fees') this.#catalog.forgetTerms();
      this.#refreshing?.hurry();
    };
    refresh();
    clearTimeout(this.#afterCache);
    this.#afterCache = setTimeout(refresh, CACHE_MS + CLOCK_CHECK_MS);
  }
}
