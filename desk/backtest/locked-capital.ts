import type { Cash } from '#base/money/index.ts';

/** What open positions have cost, fees included, over the time in which any were open. */
export class LockedCapital {
  peak: Cash = 0;
  heldMs = 0;
  #locked: Cash = 0;
  #sinceMs = 0;
  #lockedTimesMs = 0;

  get mean(): Cash {
    return this.heldMs === 0 ? this.peak : Math.round(this.#lockedTimesMs / this.heldMs);
  }

  change(atMs: number, by: Cash): void {
    if (this.#locked > 0) this.heldMs += atMs - this.#sinceMs;
    this.#lockedTimesMs += this.#locked * (atMs - this.#sinceMs);
    this.#sinceMs = atMs;
    this.#locked += by;
    this.peak = Math.max(this.peak, this.#locked);
  }
}
