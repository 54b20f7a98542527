import type { ForecastRow } from '#connectors/recordings/index.ts';
import type { Appointment } from './fold.ts';
import type { Trial } from './trial.ts';
import type { Watch } from './watch.ts';
import type { WatchedMarket } from './watched-market.ts';

/** Forecasts from a file, each posted at its own time. If its market has no price just then, it waits for one. */
export class PostedForecasts implements Appointment {
  readonly #rows: readonly ForecastRow[];
  readonly #watch: Watch;
  readonly #trial: Trial;
  /** The latest for each market. */
  readonly #waiting = new Map<string, number>();
  #next = 0;

  constructor(rows: readonly ForecastRow[], watch: Watch, trial: Trial) {
    this.#rows = rows;
    this.#watch = watch;
    this.#trial = trial;
  }

  get dueAtMs(): number {
    return this.#rows[this.#next]?.atMs ?? Infinity;
  }

  keep(): void {
    const { marketId, probability } = this.#rows[this.#next++]!;
    this.#waiting.set(marketId, probability);
    const watched = this.#watch.get(marketId);
    if (watched?.mid !== undefined) this.onPrice(watched);
  }

  onPrice(watched: WatchedMarket): void {
    const { id } = watched.listing.market;
    const probability = this.#waiting.get(id);
    if (this.#waiting.delete(id)) this.#trial.forecast(watched, probability!);
  }
}
