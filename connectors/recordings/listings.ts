import { isDeepStrictEqual } from 'node:util';
import type { MarketEvent } from '#markets/events.ts';
import { marketWithDefaults, type Market } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import type { FrameEvent, TermsEvent } from '../frames/mapper.ts';
import { stated } from './catalog.ts';
import type { Context } from './formats/format.ts';
import type { TapeEnd } from './tape.ts';

/** How long a streamed book outlives its tape while other tapes go on. */
const BOOK_LAPSE_MS = 60_000;
const LAPSE_REASON = 'its recording has stopped';

/** Lists each market before its first event, and passes on nothing of it once it has settled. */
export class Listings {
  readonly #context: Context;
  readonly #markets = new Map<string, Market | 'settled'>();
  /** In order of time. */
  readonly #lapsesAtMs = new Map<string, number>();
  #nextLapseMs = Infinity;

  constructor(context: Context) {
    this.#context = context;
  }

  isListed(marketId: string): boolean {
    return this.#markets.has(marketId);
  }

  take(event: FrameEvent, feed: MarketEvent[]): void {
    const { marketId, atMs } = event;
    if (atMs > this.#nextLapseMs) this.#lapse(atMs, feed);
    const known = this.#markets.get(marketId);
    if (known === 'settled') return;
    if (known === undefined || event.kind === 'terms') {
      const market = this.#described(marketId, known, event.kind === 'terms' ? event.terms : {});
      if (!isDeepStrictEqual(market, known)) feed.push({ kind: 'listed', atMs, marketId, market });
      this.#markets.set(marketId, market);
    }
    if (event.kind === 'terms') return;
    if (event.kind === 'settled') this.#markets.set(marketId, 'settled');
    if (event.kind === 'snapshot') this.#lapsesAtMs.delete(marketId);
    feed.push(event);
  }

  /** Left standing, the last book of a tape would go on filling orders at prices long gone. */
  tapeEnded({ streamedIds, atMs }: TapeEnd): void {
    for (const marketId of streamedIds) this.#lapsesAtMs.set(marketId, atMs + BOOK_LAPSE_MS);
    this.#nextLapseMs = Math.min(this.#nextLapseMs, atMs + BOOK_LAPSE_MS);
  }

  #lapse(nowMs: number, feed: MarketEvent[]): void {
    this.#nextLapseMs = Infinity;
    for (const [marketId, atMs] of this.#lapsesAtMs) {
      if (atMs >= nowMs) {
        this.#nextLapseMs = atMs;
        return;
      }
      this.#lapsesAtMs.delete(marketId);
      if (this.#markets.get(marketId) === 'settled') continue;
      feed.push({ kind: 'gap', atMs, marketId, reason: LAPSE_REASON });
    }
  }

  #described(marketId: string, known: Market | undefined, terms: TermsEvent['terms']): Market {
    if (known) return { ...known, ...stated(terms) };
    const { catalog, yesAssumed } = this.#context;
    const market = marketWithDefaults(marketId, venueOf(marketId)!, {
      ...stated(terms),
      ...catalog.get(marketId)?.terms,
    });
    return yesAssumed.has(marketId) ? { ...market, title: `${market.title} (YES token assumed)` } : market;
  }
}
