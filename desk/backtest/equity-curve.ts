import type { Cash } from '#base/money/index.ts';

const POINTS_MAX = 800;

export interface EquityPoint {
  readonly atMs: number;
  readonly equity: Cash;
  /** The deepest fall from a peak since the point before. */
  readonly drawdown: Cash;
}

/** Equity over time in bounded memory: a point for each stretch, and stretches double in length as they pile up. */
export class EquityCurve {
  readonly #points: EquityPoint[] = [];
  #stretchMs = 1_000;
  #peak: Cash = 0;
  #drawdownMax: Cash = 0;

  get drawdownMax(): Cash {
    return this.#drawdownMax;
  }

  since(fromMs: number): EquityPoint[] {
    const opening = this.#points.findLast(({ atMs }) => atMs < fromMs);
    const later = this.#points.filter(({ atMs }) => atMs >= fromMs);
    return opening ? [{ ...opening, atMs: fromMs }, ...later] : later;
  }

  note(atMs: number, equity: Cash): void {
    this.#peak = Math.max(this.#peak, equity);
    this.#drawdownMax = Math.max(this.#drawdownMax, this.#peak - equity);
    this.#add({ atMs, equity, drawdown: this.#peak - equity });
    while (this.#points.length > POINTS_MAX) {
      this.#stretchMs *= 2;
      for (const point of this.#points.splice(0)) this.#add(point);
    }
  }

  #add(point: EquityPoint): void {
    const last = this.#points.length > 1 ? this.#points.at(-1)! : undefined;
    if (last && Math.floor(last.atMs / this.#stretchMs) === Math.floor(point.atMs / this.#stretchMs))
      this.#points[this.#points.length - 1] = { ...point, drawdown: Math.max(last.drawdown, point.drawdown) };
    else this.#points.push(point);
  }
}
