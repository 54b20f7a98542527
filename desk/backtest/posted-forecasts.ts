import type { ForecastRow } from '#connectors/recordings/index.ts';
import type { Appointment } from './fold.ts';
import type { Trial } from './trial.ts';
import type { Watch } from './watch.ts';

/** Forecasts from a file, each posted at its own time. One for a market that has no price just then is left out. */
export class PostedForecasts implements Appointment {
  readonly #rows: readonly ForecastRow[];
  readonly #watch: Watch;
  readonly #trial: Trial;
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
    const watched = this.#watch.get(marketId);
    if (watched?.mid !== undefined) this.#trial.forecast(watched, probability);
  }
}
