import type { Size } from '#base/money/index.ts';
import { quoted } from '../../frames/fields.ts';
import type { Discovery, MarketFilter, MarketSelection, Span } from '../../venue/connection.ts';
import { isArchived } from '../api/archive.ts';
import type { KalshiClient, Query } from '../api/client.ts';
import { batchesOf, isTicker, secondsOf, tickerOf } from '../api/fields.ts';
import { readRows, withoutTags, type Catalog, type Described } from './catalog.ts';
import { readMarketRow, type MarketRow } from './terms.ts';

const HOUR_MS = 3_600_000;
const SCAN_PAGES_MAX = 60;
/** Up to this many series are asked for one by one. With more, reading every market takes fewer calls. */
const SERIES_ASKED_MAX = 20;
const CANDIDATES_MAX = 2_000;
const TAG_CANDIDATES_PER_ROUND = 50;
const WARNINGS_MAX = 50;

/** One search for the markets of a selection. */
export class Search {
  readonly #client: KalshiClient;
  readonly #catalog: Catalog;
  readonly #during: Span | undefined;
  readonly #nowMs = Date.now();
  readonly #warnings = new Set<string>();
  /** Several filters often need the same list. */
  readonly #scans = new Map<string, MarketRow[]>();
  #reachesArchive: Promise<boolean> | undefined;

  constructor(client: KalshiClient, catalog: Catalog, during: Span | undefined) {
    this.#client = client;
    this.#catalog = catalog;
    this.#during = during;
  }

  async run({ watchlist, filters }: MarketSelection): Promise<Discovery> {
    const found = await this.#watched(watchlist);
    for (const filter of filters) found.push(...(await this.#filtered(filter)));
    const byId = new Map(found.map((entry) => [entry.market.id, withoutTags(entry)]));
    const warnings = [...this.#warnings];
    const more = warnings.splice(WARNINGS_MAX).length;
    return { markets: [...byId.values()], warnings: more ? [...warnings, `And ${more} more.`] : warnings };
  }

  readonly #leaveOut = (ticker: string, reason: string): void => {
    this.#warnings.add(`${ticker} is left out: ${reason}.`);
  };

  #trades({ status, openAtMs = 0, closeAtMs }: MarketRow): boolean {
    if (this.#during) return openAtMs <= this.#during.toMs && closeAtMs >= this.#during.fromMs;
    return (status === 'open' || status === 'paused') && openAtMs <= this.#nowMs && closeAtMs > this.#nowMs;
  }

  async #watched(watchlist: readonly string[]): Promise<Described[]> {
    const entries = watchlist
      .map((entry) => entry.trim())
      .filter((entry) => !entry.startsWith('polymarket:'));
    const tickers = [...new Set(entries.map((entry) => tickerOf(entry.toLowerCase()).toUpperCase()))];
    const markets = await this.#catalog.rows(tickers, this.#leaveOut, this.#during !== undefined);
    const chosen: MarketRow[] = [];
    for (const ticker of tickers) {
      let named = markets.filter((row) => row.ticker === ticker);
      if (named.length === 0 && isTicker(ticker)) named = await this.#scanBoth({ event_ticker: ticker }, {});
      const trading = named.filter((row) => this.#trades(row));
      chosen.push(...trading);
      if (named.length === 0) this.#warnings.add(`Kalshi lists no market or event ${quoted(ticker)}.`);
      else if (trading.length === 0) {
        this.#leaveOut(ticker, this.#during ? 'it did not trade in that period' : 'it is not trading');
      }
    }
    return this.#catalog.describe(chosen, this.#leaveOut);
  }

  async #filtered(filter: MarketFilter): Promise<Described[]> {
    const { volumeMin = 0, closesWithinHours = Infinity, marketsMax } = filter;
    const tag = filter.tag?.trim().toLowerCase();
    const closeByMs = (this.#during?.toMs ?? this.#nowMs) + closesWithinHours * HOUR_MS;
    // The last day's volume says nothing of a market that ended long ago.
    const volumeOf = (row: MarketRow): Size => (this.#during ? row.volume : row.dayVolume);
    const candidates = (await this.#rowsFor(filter.series, tag, closeByMs))
      .filter((row) => this.#trades(row) && row.closeAtMs <= closeByMs && volumeOf(row) >= volumeMin)
      .sort((a, b) => volumeOf(b) - volumeOf(a))
      .slice(0, Math.max(CANDIDATES_MAX, marketsMax));

    const found: Described[] = [];
    for (const batch of batchesOf(candidates, Math.max(marketsMax, tag ? TAG_CANDIDATES_PER_ROUND : 1))) {
      if (found.length >= marketsMax) break;
      const described = await this.#catalog.describe(batch, this.#leaveOut);
      found.push(...described.filter((entry) => !tag || entry.tags.includes(tag)));
    }
    const name = filter.series ?? filter.tag;
    if (found.length === 0)
      this.#warnings.add(`No Kalshi market passes the filter${name ? ` for ${name}` : ''}.`);
    return found.slice(0, marketsMax);
  }

  async #rowsFor(
    series: string | undefined,
    tag: string | undefined,
    closeByMs: number,
  ): Promise<MarketRow[]> {
    // Kalshi takes a range of closing times or the status `open`, but not both.
    const maxCloseTs = Number.isFinite(closeByMs) ? secondsOf(closeByMs) + 1 : undefined;
    const live =
      this.#during || maxCloseTs
        ? { min_close_ts: secondsOf(this.#during?.fromMs ?? this.#nowMs), max_close_ts: maxCloseTs }
        : { status: 'open' };
    let tickers = series ? [series.trim().toUpperCase()] : undefined;
    if (tag) tickers ??= await this.#catalog.seriesTagged(tag, this.#leaveOut);
    if (!tickers || tickers.length > SERIES_ASKED_MAX) return this.#scanBoth({ mve_filter: 'exclude' }, live);
    const lists: MarketRow[][] = [];
    for (const ticker of tickers) {
      lists.push(await this.#scanBoth({ series_ticker: ticker }, { ...live, mve_filter: 'exclude' }));
    }
    return lists.flat();
  }

  /** The archive takes only one filter, so the rest are for the live list. */
  async #scanBoth(filter: Query, liveFilters: Query): Promise<MarketRow[]> {
    const live = await this.#scan('/markets', { ...filter, ...liveFilters });
    if (!this.#during) return live;
    this.#reachesArchive ??= isArchived(this.#client, 'market_settled_ts', this.#during.fromMs);
    const archived = (await this.#reachesArchive) ? await this.#scan('/historical/markets', filter) : [];
    return [...new Map([...archived, ...live].map((row) => [row.ticker, row])).values()];
  }

  async #scan(path: string, query: Query): Promise<MarketRow[]> {
    const key = path + JSON.stringify(query);
    if (this.#scans.has(key)) return this.#scans.get(key)!;
    const rows: MarketRow[] = [];
    let pages = 0;
    for await (const page of this.#client.pages(path, query, 'markets')) {
      if (++pages > SCAN_PAGES_MAX) {
        this.#warnings.add(`Only the first ${rows.length} Kalshi markets were searched: name a series.`);
        break;
      }
      rows.push(...readRows(page, readMarketRow, this.#leaveOut));
    }
    this.#scans.set(key, rows);
    return rows;
  }
}
