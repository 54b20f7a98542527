import { CENT, type Price } from '#base/money/index.ts';

const HOUR_MS = 3_600_000;

export type PricingTrigger = 'first_quote' | 'signal' | 'price_move' | 'hourly';

export interface LastPricing {
  readonly atMs: number;
  readonly mid: Price;
}

export interface PricingMoment {
  readonly nowMs: number;
  readonly mid: Price | undefined;
  /** A flag rather than a time, because a signal and a pricing can share a millisecond of the desk's clock. */
  readonly hasNewSignal: boolean;
}

/** Why a market is due to be priced, or undefined when it is not. A market with no mid never is. */
export function pricingTrigger(
  last: LastPricing | undefined,
  { nowMs, mid, hasNewSignal }: PricingMoment,
): PricingTrigger | undefined {
  if (mid === undefined) return undefined;
  if (hasNewSignal) return 'signal';
  if (!last) return 'first_quote';
  if (Math.abs(mid - last.mid) >= CENT) return 'price_move';
  return nowMs - last.atMs >= HOUR_MS ? 'hourly' : undefined;
}
