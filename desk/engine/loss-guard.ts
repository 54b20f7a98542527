import type { Cash } from '#base/money/index.ts';
import { ALERT_AT_SHARE, lossBreaches, startLossWatch, watchEquity } from '#risk/index.ts';
import type { Limits, LossBreach, LossWatch } from '#risk/index.ts';

interface LossTerms {
  readonly limits: Limits;
  readonly bankroll: Cash;
}

/** Remembers a breach of a loss limit from the moment it happens until the next commit acts on it. */
export class LossGuard {
  terms: LossTerms;
  #watch: LossWatch | undefined;
  #breach: LossBreach | undefined;
  #isNear = false;

  constructor(terms: LossTerms, watch: LossWatch | undefined) {
    this.terms = terms;
    this.#watch = watch;
  }

  get watch(): LossWatch | undefined {
    return this.#watch;
  }

  observe(equity: Cash, nowMs: number): void {
    const before = this.#watch;
    this.#watch = watchEquity(before ?? startLossWatch(equity, nowMs), equity, nowMs);
    if (this.#watch !== before) this.#breach ??= this.breaches()[0];
  }

  /** For a change in equity that is no profit or loss, such as a deposit. */
  shift(amount: Cash): void {
    if (!this.#watch) return;
    const { dayStartEquity, peakEquity, equity } = this.#watch;
    this.#watch = {
      ...this.#watch,
      dayStartEquity: dayStartEquity + amount,
      peakEquity: peakEquity + amount,
      equity: equity + amount,
    };
  }

  /** True once each time that a loss rises past 80% of its limit, which prices alone can bring about. */
  hasComeNear(): boolean {
    const wasNear = this.#isNear;
    const { limits, bankroll } = this.terms;
    this.#isNear =
      this.#watch !== undefined &&
      lossBreaches(this.#watch, limits, Math.floor(bankroll * ALERT_AT_SHARE)).length > 0;
    return this.#isNear && !wasNear;
  }

  takeBreach(): LossBreach | undefined {
    const breach = this.#breach ?? this.breaches()[0];
    this.#breach = undefined;
    return breach;
  }

  /** A person who resumes the desk accepts the losses that stopped it. A limit that still holds keeps its count. */
  forgive(): void {
    this.#breach = undefined;
    for (const { code } of this.breaches()) {
      const start = code === 'DAILY_LOSS' ? 'dayStartEquity' : 'peakEquity';
      this.#watch &&= { ...this.#watch, [start]: this.#watch.equity };
    }
  }

  breaches(): LossBreach[] {
    return this.#watch ? lossBreaches(this.#watch, this.terms.limits, this.terms.bankroll) : [];
  }
}
