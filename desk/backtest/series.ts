import type { SeriesRow } from '#connectors/recordings/index.ts';
import type { Market } from '#markets/market.ts';
import { SEEN_MAX } from '#strategies/pricing/input.ts';
import type { SeriesPoint, SportsbookView } from '#strategies/strategy.ts';

/** A series of this name holds the sportsbooks' probability of YES. */
const SPORTSBOOK = 'sportsbook';
const EVERY_MARKET = '';

/** Gives out timestamped rows, each only once the clock has reached it. */
export class SeriesShelf {
  readonly #rows: readonly SeriesRow[];
  readonly #bySubject = new Map<string, Map<string, SeriesPoint[]>>();
  readonly #sportsbook = new Map<string, SportsbookView>();
  readonly #seenNames = new Set([SPORTSBOOK]);
  #next = 0;

  constructor(rows: readonly SeriesRow[]) {
    this.#rows = rows.toSorted((a, b) => a.atMs - b.atMs);
  }

  get unseenNames(): string[] {
    return [...new Set(this.#rows.map(({ name }) => name)).difference(this.#seenNames)];
  }

  about(
    { id, eventId }: Market,
    nowMs: number,
  ): { series: Map<string, SeriesPoint[]>; sportsbook: SportsbookView | undefined } {
    while ((this.#rows[this.#next]?.atMs ?? Infinity) <= nowMs) this.#shelve(this.#rows[this.#next++]!);
    const series = new Map<string, SeriesPoint[]>();
    for (const subject of [EVERY_MARKET, `event ${eventId}`, `market ${id}`]) {
      for (const [name, points] of this.#bySubject.get(subject) ?? []) {
        this.#seenNames.add(name);
        const merged = series.get(name)?.concat(points);
        series.set(name, merged?.sort((a, b) => a.atMs - b.atMs).slice(-SEEN_MAX.seriesPoints) ?? points);
      }
    }
    return { series, sportsbook: this.#sportsbook.get(id) };
  }

  #shelve({ atMs, name, value, marketId, eventId }: SeriesRow): void {
    if (name === SPORTSBOOK && marketId !== undefined && value >= 0 && value <= 1) {
      this.#sportsbook.set(marketId, { probability: value, atMs });
      return;
    }
    const subject = marketId ? `market ${marketId}` : eventId ? `event ${eventId}` : EVERY_MARKET;
    const byName = this.#bySubject.get(subject) ?? new Map<string, SeriesPoint[]>();
    const points = byName.get(name) ?? [];
    this.#bySubject.set(subject, byName.set(name, points));
    if (points.push({ atMs, value }) > SEEN_MAX.seriesPoints) points.shift();
  }
}
