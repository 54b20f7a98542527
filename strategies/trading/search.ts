import { ONE, type Size } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';

/** The smallest size that is both whole contracts and a multiple of every market's step. */
export function lotOf(...markets: readonly Market[]): Size {
  return markets.reduce((lot, { sizeStep }) => {
    let [divisor, remainder]: [number, number] = [lot, sizeStep];
    while (remainder > 0) [divisor, remainder] = [remainder, divisor % remainder];
    return (sizeStep / divisor) * lot;
  }, ONE);
}

/** The highest whole number up to `high` that passes a test which only ever turns false, or else `low`. */
export function highestWhere(low: number, high: number, passes: (candidate: number) => boolean): number {
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
