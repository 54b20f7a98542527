import type { Cash } from '#base/money/index.ts';

/** Running sums by key. A sum that returns to zero is dropped, so finished events take no memory. */
export class Totals {
  readonly #sums = new Map<string, Cash>();
  #all: Cash = 0;

  get all(): Cash {
    return this.#all;
  }

  of(key: string): Cash {
    return this.#sums.get(key) ?? 0;
  }

  /** Largest first. It reads every sum, so it is for reports and not for verdicts. */
  largest(count: number): [key: string, sum: Cash][] {
    return [...this.#sums].sort((a, b) => b[1] - a[1]).slice(0, count);
  }

  add(key: string, amount: Cash): void {
    const sum = this.of(key) + amount;
    if (sum === 0) this.#sums.delete(key);
    else this.#sums.set(key, sum);
    this.#all += amount;
  }
}
