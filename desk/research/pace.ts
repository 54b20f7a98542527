import type { SearchSettings } from './feed.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const REST_MS = 5 * MINUTE_MS;
const ASKED_REST_MS_MAX = HOUR_MS;
const BACK_OFF_MS_MAX = 6 * HOUR_MS;
/** Longer than a request may take, so that a feed never has two at once. */
const HOLD_MS = 30_000;

interface Try {
  readonly search: SearchSettings | null;
  /** In a row, with this one. */
  readonly failures: number;
  /** What a good reply asked for, by `Cache-Control` or `ttl`. */
  readonly restMs?: number;
  readonly retryAfterMs?: number;
}

export const restBetweenSearches = ({ requestsPerDay }: SearchSettings): number => DAY_MS / requestsPerDay;

/** When Research may try again, and when a person may. */
export function paceAfter(
  triedAt: Date,
  { search, failures, restMs = 0, retryAfterMs = 0 }: Try,
): { nextAt: Date; heldUntil: Date } {
  const heldMs = Math.max(search ? restBetweenSearches(search) : HOLD_MS, Math.min(retryAfterMs, DAY_MS));
  const backOffMs = failures === 0 ? 0 : Math.min(REST_MS * 2 ** failures, BACK_OFF_MS_MAX);
  const nextMs = Math.max(heldMs, backOffMs, search ? 0 : REST_MS, Math.min(restMs, ASKED_REST_MS_MAX));
  return { nextAt: new Date(triedAt.getTime() + nextMs), heldUntil: new Date(triedAt.getTime() + heldMs) };
}
