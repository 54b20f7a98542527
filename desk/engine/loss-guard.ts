import type { Cash } from '#base/money/index.ts';
import { lossBreaches, startLossWatch, watchEquity } from '#risk/index.ts';
import type { Limits, LossBreach, LossWatch } from '#risk/index.ts';

/** Remembers a breach of a loss limit from the moment it happens until the next commit acts on it. */
export class LossGuard {
  #watch: LossWatch | undefined;
  #breach: LossBreach | undefined;

  constructor(watch: LossWatch | undefined) {
    this.#watch = watch;
  }

  get watch(): LossWatch | undefined {
    return this.#watch;
  }

  observe(equity: Cash, nowMs: number, terms: { limits: Limits; bankroll: Cash }): void {
    this.#watch = watchEquity(this.#watch ?? startLossWatch(equity, nowMs), equity, nowMs);
    this.#breach ??= lossBreaches(this.#watch, terms.limits, terms.bankroll)[0];
  }

  takeBreach(): LossBreach | undefined {
    const breach = this.#breach;
    this.#breach = undefined;
    return breach;
  }

  /** A person who resumes the desk accepts the losses that stopped it. A limit that still holds keeps its count. */
  forgive(terms: { limits: Limits; bankroll: Cash }): void {
    this.#breach = undefined;
    if (!this.#watch) return;
    for (const { code } of lossBreaches(this.#watch, terms.limits, terms.bankroll)) {
      const start = code === 'DAILY_LOSS' ? 'dayStartEquity' : 'peakEquity';
      this.#watch = { ...this.#watch, [start]: this.#watch.equity };
    }
  }
}
