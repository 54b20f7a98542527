import { ONE, roundToStep, type Price, type Rounding } from '#base/money/index.ts';

/** The YES prices at which a market takes orders, in ascending ranges. Steps are often finer near 0 and 1. */
export type PriceGrid = readonly { readonly start: Price; readonly end: Price; readonly step: Price }[];

export function uniformGrid(step: Price): PriceGrid {
  return [{ start: 0, end: ONE, step }];
}

/** The nearest valid YES price in one direction, or undefined when there is none. 0 and 1 are never valid. */
export function snapToGrid(grid: PriceGrid, price: Price, rounding: Rounding): Price | undefined {
  const inside = rounding === 'down' ? Math.min(price, ONE - 1) : Math.max(price, 1);
  for (const { start, end, step } of rounding === 'down' ? grid.toReversed() : grid) {
    if (rounding === 'down' ? inside < start : inside > end) continue;
    const snapped = start + roundToStep(Math.min(Math.max(inside, start), end) - start, step, rounding);
    if (snapped > 0 && snapped < ONE && snapped <= end) return snapped;
  }
  return undefined;
}

export function isOnGrid(grid: PriceGrid, price: Price): boolean {
  return snapToGrid(grid, price, 'down') === price;
}
