import { isDeepStrictEqual } from 'node:util';
import type { Price } from '#base/money/index.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { Market, MarketStatus } from '#markets/market.ts';
import type { TermsEvent } from '../../frames/mapper.ts';
import type { Catalogued, VenueListener } from '../../venue/connection.ts';
import { idOf, tickerOf } from '../api/fields.ts';
import type { Catalog } from './catalog.ts';
import type { Pauses } from './pauses.ts';

/** Kalshi may answer a read of a market from a cache this old. */
export const CACHE_MS = 5_000;

interface Entry {
  market: Market;
  /** As Kalshi last gave it, before the clock and pauses are counted. */
  status: MarketStatus;
  told?: MarketStatus;
  /** Why it can no longer be traded, though Kalshi may still list it. */
  problem?: string | undefined;
  unknownResult?: string;
  streamedAtMs?: number;
}

/** The followed markets' terms, status and results. It tells the listener of each change, once. */
export class Followed {
  readonly #entries = new Map<string, Entry>();
  readonly #catalog: Catalog;
  readonly #pauses: Pauses;
  readonly #listener: VenueListener;

  constructor(catalog: Catalog, pauses: Pauses, listener: VenueListener) {
    this.#catalog = catalog;
    this.#pauses = pauses;
    this.#listener = listener;
    pauses.onChange = (): void => this.tellStatuses();
  }

  /** Those not yet settled. */
  markets(): Market[] {
    return [...this.#entries.values()]
      .filter((entry) => entry.status !== 'settled')
      .map(({ market }) => market);
  }

  marketOf(marketId: string): Market | undefined {
    return this.#unsettled(marketId)?.market;
  }

  isOpen(marketId: string): boolean {
    return this.#unsettled(marketId)?.told === 'open';
  }

  holdOn(marketId: string): string | undefined {
    for (const { market, unknownResult } of this.#entries.values()) {
      if (unknownResult)
        return `Kalshi settled ${market.id} with a result that is not known: ${unknownResult}`;
    }
    const problem = this.#entries.get(marketId)?.problem;
    return problem && `${marketId} cannot be traded: ${problem}`;
  }

  /** Gives whether any is new. What is already followed keeps its own, fresher terms. */
  replace(markets: readonly Catalogued[]): boolean {
    const wanted = new Set(markets.map(({ market }) => market.id));
    for (const marketId of this.#entries.keys()) if (!wanted.has(marketId)) this.#entries.delete(marketId);
    const known = this.#entries.size;
    for (const { market, status, result } of markets) {
      if (!this.#entries.has(market.id)) {
        this.#entries.set(market.id, { market, status: status === 'settled' ? 'closed' : status });
        this.#tell({ kind: 'listed', atMs: Date.now(), marketId: market.id, market });
      }
      if (result) this.settle(market.id, result.payout);
    }
    this.tellStatuses();
    return this.#entries.size > known;
  }

  settle(marketId: string, payout: Price): void {
    const entry = this.#unsettled(marketId);
    if (!entry) return;
    this.#entries.set(marketId, { market: entry.market, status: 'settled' });
    this.#tell({ kind: 'settled', atMs: Date.now(), marketId, payout, source: 'official' });
  }

  noteUnknownResult(marketId: string, result: string): void {
    const entry = this.#unsettled(marketId);
    if (!entry || entry.unknownResult) return;
    entry.unknownResult = result;
    this.#listener.log.error({ marketId, result }, 'Kalshi gave an unknown result, so new orders are held');
  }

  noteStreamed(marketId: string, status: MarketStatus | undefined, terms: TermsEvent['terms'] = {}): void {
    const entry = this.#unsettled(marketId);
    if (!entry) return;
    entry.streamedAtMs = Date.now();
    entry.status = status ?? entry.status;
    this.#restate(entry, { ...entry.market, ...terms });
    this.tellStatuses();
  }

  /** Also on a timer, since a market that closes by the clock sends no message. */
  tellStatuses(): void {
    const atMs = Date.now();
    for (const [marketId, entry] of this.#entries) {
      if (entry.status === 'settled') continue;
      const isHalted = entry.problem !== undefined || this.#pauses.isPaused(entry.market.shard);
      const isOver = entry.status === 'closed' || (entry.market.closeAtMs ?? Infinity) <= atMs;
      const status = isOver ? 'closed' : isHalted ? 'paused' : entry.status;
      if (status === entry.told) continue;
      entry.told = status;
      this.#tell({ kind: 'status', atMs, marketId, status });
    }
  }

  async refresh(marketIds = this.markets().map(({ id }) => id)): Promise<void> {
    const askedAtMs = Date.now();
    const problems = new Map<string, string>();
    const onLeftOut = (ticker: string, reason: string): void => void problems.set(idOf(ticker), reason);
    const rows = await this.#catalog.rows(marketIds.map(tickerOf), onLeftOut);
    for (const { ticker, result, unknownResult } of rows) {
      if (result) this.settle(idOf(ticker), result.payout);
      if (unknownResult) this.noteUnknownResult(idOf(ticker), unknownResult);
    }
    const unsettled = rows.filter((row) => !row.result);
    const described = await this.#catalog.describe(unsettled, onLeftOut);
    const freshById = new Map(described.map((fresh) => [fresh.market.id, fresh]));
    for (const marketId of marketIds) {
      const [entry, fresh] = [this.#unsettled(marketId), freshById.get(marketId)];
      if (!entry) continue;
      const problem = fresh ? undefined : (problems.get(marketId) ?? 'Kalshi no longer lists it');
      if (problem && !entry.problem) this.#listener.log.warn({ marketId, problem }, 'A market is held');
      entry.problem = problem;
      if (!fresh || askedAtMs - CACHE_MS < (entry.streamedAtMs ?? 0)) continue;
      entry.status = fresh.status;
      this.#restate(entry, fresh.market);
    }
    this.tellStatuses();
  }

  #unsettled(marketId: string): Entry | undefined {
    const entry = this.#entries.get(marketId);
    return entry?.status === 'settled' ? undefined : entry;
  }

  #restate(entry: Entry, market: Market): void {
    if (isDeepStrictEqual(entry.market, market)) return;
    entry.market = market;
    this.#tell({ kind: 'listed', atMs: Date.now(), marketId: market.id, market });
  }

  #tell(event: MarketEvent): void {
    this.#listener.onMarketEvents([event]);
  }
}
