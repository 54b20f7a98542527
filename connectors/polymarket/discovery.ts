import { ONE } from '#base/money/index.ts';
import { isFields, quoted, Unreadable, type Fields } from '../frames/fields.ts';
import type { Catalogued, Discovery, MarketFilter, MarketSelection, Span } from '../venue/connection.ts';
import { cataloguedOf, type Catalogue } from './catalogue.ts';
import {
  CONDITION_ID,
  ID_PREFIX,
  isPlaceholder,
  objectsIn,
  readGammaRow,
  type GammaRow,
} from './gamma-row.ts';
import type { Link } from './link.ts';
import type { PublicApi, Query } from './rest.ts';

const FILTER_PAGES_MAX = 20;
const HOUR_MS = 3_600_000;
/** A market may trade on past its end date, until it is resolved. */
const OVERRUN_MS = 14 * 24 * HOUR_MS;

const slugOf = (name: unknown): string => String(name).trim().toLowerCase().replace(/\s+/g, '-');
const isoOf = (atMs: number | undefined): string | undefined =>
  atMs === undefined ? undefined : new Date(atMs).toISOString();

/** One search of Gamma. It ignores a parameter that it does not know, so every condition is checked here too. */
export class MarketSearch {
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #catalogue: Catalogue;
  readonly #during: Span | undefined;
  readonly #found = new Map<string, Catalogued>();
  readonly #warnings: string[] = [];
  readonly #leftOutByReason = new Map<string, Set<string>>();

  constructor(link: Link, api: PublicApi, catalogue: Catalogue, during: Span | undefined) {
    this.#link = link;
    this.#api = api;
    this.#catalogue = catalogue;
    this.#during = during;
  }

  async run({ watchlist, filters }: MarketSelection): Promise<Discovery> {
    for (const entry of watchlist) {
      const named = await this.#named(entry.trim().toLowerCase().replace(ID_PREFIX, ''));
      const rows = named.flatMap(([value, event]) => this.#usable(value, event));
      for (const row of rows) await this.#add(row);
      if (rows.length > 0) continue;
      const when = this.#during ? 'traded in that period' : 'trades now';
      this.#warnings.push(
        `${quoted(entry)} names no Polymarket market${named.length ? ` that ${when}` : ''}.`,
      );
    }
    for (const filter of filters) {
      let room = filter.marketsMax;
      for (const row of await this.#matching(filter)) if (room > 0 && (await this.#add(row))) room--;
    }
    const leftOut = [...this.#leftOutByReason].map(([reason, names]) => {
      const [first, ...more] = names;
      return `Left out ${first}${more.length > 0 ? ` and ${more.length} more` : ''} on Polymarket: ${reason}.`;
    });
    return { markets: [...this.#found.values()], warnings: [...this.#warnings, ...leftOut] };
  }

  /** An event's slug is tried first, since an event of one market shares its slug. */
  async #named(name: string): Promise<[market: unknown, event?: Fields][]> {
    if (CONDITION_ID.test(name)) return (await this.#catalogue.rowsByCondition([name])).map((row) => [row]);
    for (const closed of name ? [false, true] : []) {
      for (const list of ['events', 'markets'] as const) {
        const page = await this.#api.gammaPages(list, { slug: name, closed, include_tag: true }).next();
        const match = objectsIn(page.value).find((row) => row.slug === name);
        if (match)
          return list === 'markets' ? [[match]] : objectsIn(match.markets).map((row) => [row, match]);
      }
    }
    return [];
  }

  /** Busiest first. */
  async #matching(filter: MarketFilter): Promise<GammaRow[]> {
    const query = await this.#queryOf(filter);
    const rows: GammaRow[] = [];
    for (const closed of this.#during ? [false, true] : [false]) {
      let pageCount = 0;
      for await (const page of this.#api.gammaPages('events', { ...query, closed })) {
        const events = objectsIn(page);
        for (const event of events.filter((one) => isOfKind(one, filter))) {
          const usable = objectsIn(event.markets).flatMap((market) => this.#usable(market, event));
          rows.push(...usable.filter((row) => this.#passes(row, filter)));
        }
        // Events come busiest first, and no market is busier than its event.
        const ceiling = this.#volumeOf(events.at(-1) ?? {});
        const unbeaten = rows.filter((row) => this.#volumeOf(row.fields) >= ceiling);
        if (unbeaten.length >= filter.marketsMax || ceiling < (filter.volumeMin ?? 0)) break;
        if (++pageCount < FILTER_PAGES_MAX) continue;
        this.#warnings.push(
          `A Polymarket filter was tried on only the busiest ${pageCount} pages of events.`,
        );
        break;
      }
    }
    return rows.sort((a, b) => this.#volumeOf(b.fields) - this.#volumeOf(a.fields));
  }

  async #queryOf(filter: MarketFilter): Promise<Query> {
    const slug = filter.series && slugOf(filter.series);
    const listed = slug && (await this.#api.find(`${this.#link.hosts.gamma}/series`, { slug }));
    const seriesId = objectsIn(listed).find((series) => series.slug === slug)?.id;
    return {
      order: this.#during ? 'volume' : 'volume24hr',
      ascending: false,
      series_id: typeof seriesId === 'string' || typeof seriesId === 'number' ? seriesId : undefined,
      tag_slug: filter.tag && slugOf(filter.tag),
      start_date_max: isoOf(this.#during?.toMs),
      end_date_min: isoOf(this.#during && this.#during.fromMs - OVERRUN_MS),
      end_date_max: isoOf(this.#endByMs(filter)),
    };
  }

  #endByMs({ closesWithinHours: hours }: MarketFilter): number | undefined {
    return hours === undefined ? undefined : (this.#during?.toMs ?? Date.now()) + hours * HOUR_MS;
  }

  #passes({ fields, status, endAtMs = Infinity }: GammaRow, filter: MarketFilter): boolean {
    if (!this.#during && (status !== 'open' || endAtMs <= Date.now())) return false;
    return (
      this.#volumeOf(fields) >= (filter.volumeMin ?? 0) && endAtMs <= (this.#endByMs(filter) ?? Infinity)
    );
  }

  /** The last day says nothing of a market of the past, so there its whole volume counts. */
  #volumeOf(fields: Fields): number {
    return (Number(this.#during ? (fields.volume ?? fields.volumeNum) : fields.volume24hr) || 0) * ONE;
  }

  #usable(value: unknown, event: Fields | undefined): GammaRow[] {
    if (!this.#during && isFields(value) && value.closed === true) return [];
    try {
      const row = readGammaRow(value, event);
      if (isPlaceholder(row)) throw new Unreadable('a placeholder has no fixed meaning');
      if (!this.#during) return [row];
      const closedAtMs = row.status === 'closed' ? (row.closedAtMs ?? row.endAtMs) : undefined;
      const { fromMs, toMs } = this.#during;
      return (row.openAtMs ?? 0) <= toMs && (closedAtMs ?? Infinity) >= fromMs ? [row] : [];
    } catch (error) {
      this.#leaveOut(value, error);
      return [];
    }
  }

  async #add(row: GammaRow): Promise<boolean> {
    try {
      const listing = await this.#catalogue.add(row);
      this.#found.set(listing.market.id, cataloguedOf(listing));
      return true;
    } catch (error) {
      this.#leaveOut(row.fields, error);
      return false;
    }
  }

  #leaveOut(market: unknown, error: unknown): void {
    if (!(error instanceof Unreadable)) throw error;
    const names = this.#leftOutByReason.get(error.message) ?? new Set();
    names.add(quoted(isFields(market) ? (market.slug ?? market.conditionId) : market));
    this.#leftOutByReason.set(error.message, names);
  }
}

function isOfKind(event: Fields, { series, tag }: MarketFilter): boolean {
  const seriesNames = [event.seriesSlug, ...objectsIn(event.series).map(({ slug }) => slug)];
  const tagNames = [event.category, ...objectsIn(event.tags).flatMap(({ slug, label }) => [slug, label])];
  const isAmong = (names: unknown[], wanted: string | undefined): boolean =>
    !wanted || names.some((name) => typeof name === 'string' && slugOf(name) === slugOf(wanted));
  return isAmong(seriesNames, series) && isAmong(tagNames, tag);
}
