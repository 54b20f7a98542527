import type { PriceGrid } from '#markets/price-grid.ts';
import { isFields, quoted, Unreadable } from '../frames/fields.ts';
import type { Catalogued } from '../venue/connection.ts';
import { CONDITION_ID, ID_PREFIX, objectsIn, readGammaRow, type GammaRow, type Tokens } from './gamma-row.ts';
import type { Link } from './link.ts';
import { readMarket, readPayout } from './market-terms.ts';
import type { PublicApi } from './rest.ts';

const IDS_PER_REQUEST = 50;

export interface Listing extends Catalogued {
  readonly tokens: Tokens;
}

export const cataloguedOf = ({ tokens: _, ...catalogued }: Listing): Catalogued => catalogued;

/** Every market that this connection has read, so that an order can be signed without a request. */
export class Catalogue {
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #listings = new Map<string, Listing>();
  /** The order book's word on a tick, which outranks Gamma's cached one. */
  readonly #liveGrids = new Map<string, PriceGrid>();

  constructor(link: Link, api: PublicApi) {
    this.#link = link;
    this.#api = api;
  }

  known(marketId: string): Listing | undefined {
    return this.#listings.get(marketId);
  }

  async find(marketId: string): Promise<Listing | undefined> {
    return this.known(marketId) ?? (await this.lookUp([marketId]))[0];
  }

  setGrid(marketId: string, grid: PriceGrid): void {
    this.#liveGrids.set(marketId, grid);
    const listing = this.known(marketId);
    if (listing) this.#listings.set(marketId, { ...listing, market: { ...listing.market, grid } });
  }

  /** Throws `Unreadable` for a market whose terms cannot be known. */
  async add(row: GammaRow): Promise<Listing> {
    const { hosts } = this.#link;
    const read = await readMarket(this.#api, hosts, row).catch((error: unknown) => {
      // The CLOB may forget a closed market's terms, and that must not hide its result.
      const lastRead = this.known(ID_PREFIX + row.conditionId)?.market;
      if (lastRead && row.status === 'closed' && error instanceof Unreadable) return lastRead;
      throw error;
    });
    const payout = await readPayout(this.#api, hosts, row);
    const before = this.known(read.id);
    // Gamma's routes differ in what they attach, and a cached reply may be older than the last one.
    const eventId = row.event.slug ? read.eventId : (before?.market.eventId ?? read.eventId);
    const category = before?.market.category ?? read.category;
    const market = { ...read, eventId, category, grid: this.#liveGrids.get(read.id) ?? read.grid };
    const result =
      before?.result ?? (payout === undefined ? undefined : { payout, atMs: row.closedAtMs ?? Date.now() });
    const status = result ? 'settled' : row.status;
    const listing = { market, status, openAtMs: row.openAtMs, result, tokens: row.tokens } as const;
    this.#listings.set(market.id, listing);
    return listing;
  }

  async lookUp(marketIds: readonly string[]): Promise<Listing[]> {
    const conditionIds = marketIds.map((id) => id.replace(ID_PREFIX, '').toLowerCase());
    const listings: Listing[] = [];
    for (const value of await this.rowsByCondition(conditionIds)) {
      try {
        listings.push(await this.add(readGammaRow(value)));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        this.#link.warn(`market ${quoted(isFields(value) && value.slug)} is left out`, error);
      }
    }
    return listings;
  }

  /** Gamma lists open and closed markets apart, so one that is not among the first is sought in the second. */
  async rowsByCondition(conditionIds: readonly string[]): Promise<unknown[]> {
    const missing = new Set(conditionIds.filter((id) => CONDITION_ID.test(id)));
    const found: unknown[] = [];
    for (const closed of [false, true]) {
      const ids = [...missing];
      for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
        const query = { condition_ids: ids.slice(start, start + IDS_PER_REQUEST), closed, include_tag: true };
        for await (const page of this.#api.gammaPages('markets', query)) {
          const wanted = objectsIn(page).filter((row) =>
            missing.delete(String(row.conditionId).toLowerCase()),
          );
          found.push(...wanted);
          if (wanted.length === 0) break;
        }
      }
    }
    return found;
  }
}
