import { messageOf, Refusal } from '#base/errors.ts';
import { isFields, optionalText, readList } from '../../frames/fields.ts';
import type { Catalogued } from '../../venue/connection.ts';
import type { KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { batchesOf, isTicker } from '../api/fields.ts';
import { cataloguedOf, readEventRow, readMarketRow, readSeriesRow } from './terms.ts';
import type { EventRow, MarketRow, SeriesRow } from './terms.ts';

/** Keeps a request's URL short. */
const TICKERS_PER_CALL = 50;
const TERMS_KEPT_MS = 300_000;

/** Hears why a market was left out. */
export type OnLeftOut = (ticker: string, reason: string) => void;

export interface Described extends Catalogued {
  readonly tags: readonly string[];
}

/** Reads each row that it can. */
export function readRows<T>(rows: readonly unknown[], read: (row: unknown) => T, onLeftOut: OnLeftOut): T[] {
  return rows.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      const ticker = isFields(row) ? optionalText(row.ticker ?? row.event_ticker) : undefined;
      onLeftOut(ticker?.slice(0, 200) ?? 'A record', messageOf(error));
      return [];
    }
  });
}

/** Reads markets, and joins each to its event and series, which hold its fees and which change seldom. */
export class Catalog {
  readonly #client: KalshiClient;
  #terms = { events: new Map<string, EventRow>(), series: new Map<string, SeriesRow>(), atMs: Date.now() };

  constructor(client: KalshiClient) {
    this.#client = client;
  }

  forgetTerms(): void {
    this.#terms = { events: new Map(), series: new Map(), atMs: Date.now() };
  }

  async rows(tickers: readonly string[], onLeftOut: OnLeftOut, withArchive = true): Promise<MarketRow[]> {
    const missing = new Set(tickers.filter(isTicker));
    const found: unknown[] = [];
    for (const path of withArchive ? ['/markets', '/historical/markets'] : ['/markets']) {
      for (const batch of batchesOf([...missing], TICKERS_PER_CALL)) {
        const rows = await this.#client
          .list(path, { tickers: batch.join(',') }, 'markets')
          .catch(ignoring('not_found'));
        found.push(...(rows ?? []).filter((row) => isFields(row) && missing.delete(String(row.ticker))));
      }
    }
    return readRows(found, readMarketRow, onLeftOut);
  }

  async describe(rows: readonly MarketRow[], onLeftOut: OnLeftOut): Promise<Described[]> {
    const supported = rows.filter((row) => !row.unsupported);
    const events = await this.#events(
      supported.map((row) => row.eventTicker),
      onLeftOut,
    );
    const described: Described[] = [];
    for (const row of rows) {
      const event = events.get(row.eventTicker);
      const series = event && (await this.#series(event.seriesTicker));
      try {
        if (!event || !series) onLeftOut(row.ticker, row.unsupported ?? 'its event or series cannot be read');
        else described.push({ ...cataloguedOf(row, event, series), tags: series.tags });
      } catch (error) {
        onLeftOut(row.ticker, messageOf(error));
      }
    }
    return described;
  }

  async seriesTickerOf(eventTicker: string): Promise<string> {
    const event = (await this.#events([eventTicker], () => undefined)).get(eventTicker);
    if (!event) throw new Refusal('not_found', `Kalshi has no readable event ${eventTicker}`);
    return event.seriesTicker;
  }

  /** Kalshi's own filter heeds case and tells tags from categories, so this reads the whole list. */
  async seriesTagged(tag: string, onLeftOut: OnLeftOut): Promise<string[]> {
    const rows = await this.#client.get('/series', {}, (body) => readList('series', body.series));
    const all = readRows(rows, readSeriesRow, onLeftOut);
    for (const series of all) this.#terms.series.set(series.ticker, series);
    return all.filter((series) => series.tags.includes(tag)).map((series) => series.ticker);
  }

  async #events(tickers: readonly string[], onLeftOut: OnLeftOut): Promise<ReadonlyMap<string, EventRow>> {
    if (Date.now() - this.#terms.atMs > TERMS_KEPT_MS) this.forgetTerms();
    const { events } = this.#terms;
    const missing = [...new Set(tickers)].filter((ticker) => !events.has(ticker));
    for (const batch of batchesOf(missing, TICKERS_PER_CALL)) {
      const rows = await this.#client.list('/events', { tickers: batch.join(','), limit: 200 }, 'events');
      for (const event of readRows(rows, readEventRow, onLeftOut)) events.set(event.ticker, event);
    }
    return events;
  }

  async #series(ticker: string): Promise<SeriesRow | undefined> {
    const known = this.#terms.series;
    const series =
      known.get(ticker) ??
      (await this.#client
        .get(`/series/${encodeURIComponent(ticker)}`, {}, (body) => readSeriesRow(body.series))
        .catch(ignoring('not_found')));
    if (series) known.set(ticker, series);
    return series;
  }
}

export const withoutTags = ({ tags: _tags, ...entry }: Described): Catalogued => entry;
