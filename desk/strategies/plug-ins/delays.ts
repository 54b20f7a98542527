/** A price that takes no longer than this holds nobody up. */
export const PROMPT_MS = 100;
export const DELAY_MS_MAX = 30_000;
export const DELAY_WINDOW_MS = 5 * 60_000;

/** Strategies take turns, so one that is always just within the limit for a price would starve the others. */
export class Delays {
  #recent: { readonly atMs: number; readonly ms: number }[] = [];

  /** Notes how long a price took, and gives whether the strategy has now used more than its share. */
  exceedWith(tookMs: number, nowMs: number): boolean {
    if (tookMs <= PROMPT_MS) return false;
    this.#recent = this.#recent.filter(({ atMs }) => nowMs - atMs < DELAY_WINDOW_MS);
    this.#recent.push({ atMs: nowMs, ms: tookMs - PROMPT_MS });
    return this.#recent.reduce((sum, { ms }) => sum + ms, 0) > DELAY_MS_MAX;
  }
}
