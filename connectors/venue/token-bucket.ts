import { setTimeout as sleep } from 'node:timers/promises';

export interface RateLimit {
  readonly capacity: number;
  readonly refillPerSecond: number;
}

/** Our count of a venue's rate limit. */
export class TokenBucket {
  limit: RateLimit;
  #tokens: number;
  #countedAtMs = performance.now();

  constructor(limit: RateLimit) {
    this.limit = limit;
    this.#tokens = limit.capacity;
  }

  /** Takes `cost` only if `reserve` would be left, which keeps room for what matters more, such as cancels. */
  tryTake(cost: number, reserve = 0): boolean {
    this.#refill();
    if (this.#tokens < cost + reserve) return false;
    this.#tokens -= cost;
    return true;
  }

  /** Waits its turn. */
  async take(cost: number, signal: AbortSignal): Promise<void> {
    this.#refill();
    this.#tokens -= cost;
    if (this.#tokens < 0)
      await sleep((-1_000 * this.#tokens) / this.limit.refillPerSecond, undefined, { signal });
  }

  /** After a 429: the venue's count is the true one. */
  empty(): void {
    this.#refill();
    this.#tokens = Math.min(0, this.#tokens);
  }

  #refill(): void {
    const nowMs = performance.now();
    const earned = ((nowMs - this.#countedAtMs) * this.limit.refillPerSecond) / 1_000;
    this.#tokens = Math.min(this.limit.capacity, this.#tokens + earned);
    this.#countedAtMs = nowMs;
  }
}
