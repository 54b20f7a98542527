import type { Route } from '../../common/routes.ts';
import { ClobError } from '../errors.ts';
import type { Venue } from '../state.ts';

/** One bucket of tokens for each signer. */
export class SignerLimit {
  readonly #perSecond: number;
  readonly #burst: number;
  readonly #buckets = new Map<string, { tokens: number; atMs: number }>();

  constructor(perSecond: number, burst: number) {
    this.#perSecond = perSecond;
    this.#burst = burst;
  }

  /** Admits the whole cost or none of it, and gives the headers for the reply. */
  spend(signer: string, cost: number, nowMs: number): Record<string, string> {
    const tokens = this.#tokens(signer, nowMs);
    if (tokens >= cost) return this.charge(signer, cost, nowMs);
    const wait = { 'Retry-After': String(Math.ceil((cost - tokens) / this.#perSecond)) };
    throw new ClobError(429, 'Too Many Requests', {}, { ...this.charge(signer, 0, nowMs), ...wait });
  }

  /** Takes the cost even if that leaves the bucket in debt. */
  charge(signer: string, cost: number, nowMs: number): Record<string, string> {
    const tokens = this.#tokens(signer, nowMs) - cost;
    this.#buckets.set(signer, { tokens, atMs: nowMs });
    return {
      'Poly-RateLimit-Remaining': String(Math.floor(tokens)),
      'Poly-RateLimit-Reset': String(Math.ceil(nowMs / 1_000 + Math.max(0, -tokens) / this.#perSecond)),
      'Poly-RateLimit-Tier': 'standard',
    };
  }

  #tokens(signer: string, nowMs: number): number {
    const { tokens, atMs } = this.#buckets.get(signer) ?? { tokens: this.#burst, atMs: nowMs };
    return Math.min(this.#burst, tokens + (Math.max(0, nowMs - atMs) / 1_000) * this.#perSecond);
  }
}

const WINDOW_MS = 10_000;

/** Requests from one address in ten seconds. The first pattern that fits a route is the one counted. */
const addressLimits: readonly (readonly [RegExp, number])[] = [
  [/^\/book$/, 1_500],
  [/^\/order$/, 5_000],
  [/^\/cancel-all$/, 250],
  [/^\/balance-allowance$/, 200],
  [/^\/gamma\/markets/, 300],
  [/^\/gamma\/events/, 500],
  [/^\/gamma\//, 4_000],
  [/^\/data-api\/v2\/positions/, 200],
  [/^\/data-api\//, 800],
  [/^\//, 9_000],
];

/** Every client is on loopback, so they all share one address. */
export function limitByAddress(venue: Venue, routes: readonly Route[]): Route[] {
  const windows = addressLimits.map(([pattern, countMax]) => ({ pattern, countMax, count: 0, endMs: 0 }));
  return routes.map((route) => {
    const window = windows.find(({ pattern }) => pattern.test(route.path))!;
    return {
      ...route,
      handle(request) {
        if (venue.nowMs() >= window.endMs)
          Object.assign(window, { count: 0, endMs: venue.nowMs() + WINDOW_MS });
        if (++window.count > window.countMax) throw new ClobError(429, 'Too Many Requests');
        return route.handle(request);
      },
    };
  });
}
