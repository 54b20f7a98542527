import { CENT, ONE, type Price, type Rate } from '#base/money/index.ts';

/** Limits on the shape of an order, which catch a mistake or a runaway program rather than a risk. */
export interface Guards {
  /** How far through the best price an order's limit may be. */
  readonly collar: Price;
  /** An immediate order's size, over all that is visible on the side it meets. */
  readonly depthShare: Rate;
  readonly forecastAgeSeconds: number;
  /** No new risk is taken this near a market's close. */
  readonly closeMarginSeconds: number;
  readonly ordersPerMinute: number;
  readonly pendingPerAgent: number;
}

export const defaultGuards: Guards = {
  collar: 15 * CENT,
  depthShare: 3 * ONE,
  forecastAgeSeconds: 900,
  closeMarginSeconds: 60,
  ordersPerMinute: 300,
  pendingPerAgent: 10,
};
