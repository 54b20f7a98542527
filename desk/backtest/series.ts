import type { SeriesRow } from '#connectors/recordings/index.ts';
import type { Market } from '#markets/market.ts';
import { SEEN_MAX } from '#strategies/pricing/input.ts';
import type { SeriesPoint, SportsbookView } from '#strategies/strategy.ts';

/** A series of this name holds the sportsbooks' probability of YES. */
const SPORTSBOOK = 'sportsbook';
const SPORTSBOOK_MOVE_MIN = 0.01;
/** As on a desk, by default. Older odds may be from before the game began. */
const SPORTSBOOK_AGE_MS_MAX = 30 * 60_000;
const EVERY_MARKET = '';

/** Gives out timestamped rows, each only once the clock has reached it. */
export class SeriesShelf {
  readonly #rows: readonly SeriesRow[];
  readonly #bySubject = new Map<string, Map<string, SeriesPoint[]>>();
  readonly #sportsbook = new Map<string, SportsbookView>();
  readonly #seenNames = new Set([SPORTSBOOK]);
  /** By market, the consensus that last had it priced again. */
  readonly #signalled = new Map<string, number>();
  #next = 0;

  constructor(rows: readonly SeriesRow[]) {
    this.#rows = rows.toSorted((a, b) => a.atMs - b.atMs);
  }

  get nextAtMs(): number {
    return this.#rows[this.#next]?.atMs ?? Infinity;
  }

  get unseenNames(): string[] {
    return [...new Set(this.#rows.map(({ name }) => name)).difference(this.#seenNames)];
  }

  /** Gives the markets whose sportsbook consensus has moved, which a desk would price again. */
  advanceTo(nowMs: number): string[] {
    const moved: string[] = [];
    for (let row; (row = this.#rows[this.#next]) && row.atMs <= nowMs; this.#next++) {
      const { atMs, name, value, marketId } = row;
      if (name !== SPORTSBOOK || marketId === undefined || value < 0 || value > 1) {
        this.#shelve(row);
        continue;
      }
      this.#sportsbook.set(marketId, { probability: value, atMs });
      if (Math.abs(value - (this.#signalled.get(marketId) ?? Infinity)) < SPORTSBOOK_MOVE_MIN) continue;
      this.#signalled.set(marketId, value);
      moved.push(marketId);
    }
    return moved;
  }

  about(
    { id, eventId }: Market,
    nowMs: number,
  ): {
    series: Map<string, SeriesPoint[]>;
    sportsbook: SportsbookView | undefined;
  } {
    const series = new Map<string, SeriesPoint[]>();
    for (const subject of [EVERY_MARKET, `event ${eventId}`, `market ${id}`]) {
      for (const [name, points] of this.#bySubject.get(subject) ?? []) {
        this.#seenNames.add(name);
        const merged = series.get(name)?.concat(points);
        series.set(name, merged?.sort((a, b) => a.atMs - b.atMs).slice(-SEEN_MAX.seriesPoints) ?? points);
      }
    }
    const odds = this.#sportsbook.get(id);
    return { series, sportsbook: odds && nowMs - odds.atMs < SPORTSBOOK_AGE_MS_MAX ? odds : undefined };
  }

  #shelve({ atMs, name, value, marketId, eventId }: SeriesRow): void {
    const subject = marketId ? `market ${marketId}` : eventId ? `event ${eventId}` : EVERY_MARKET;
    const byName = this.#bySubject.get(subject) ?? new Map<string, SeriesPoint[]>();
    const points = byName.get(name) ?? [];
    this.#bySubject.set(subject, byName.set(name, points));
    if (points.push({ atMs, value }) > SEEN_MAX.seriesPoints) points.shift();
  }
}
