import { CENT, ONE, parseDecimal } from '#base/money/index.ts';
import { marketWithDefaults, type Market } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { venueOf } from '#markets/venues.ts';

export const [K, P] = ['kalshi:K', 'polymarket:P'];

export const units = (amount: number | string) => parseDecimal(String(amount));

/** In whole cents and contracts, with no fees. */
export const marketOf = (id: string, known: Partial<Market> = {}) =>
  marketWithDefaults(id, venueOf(id)!, {
    ...{ grid: uniformGrid(CENT), minSize: ONE, sizeStep: ONE },
    fees: { formula: 'polymarket', takerRate: 0, exponent: 1 },
    ...known,
  });

/** Reads each side of a YES book from `0.40x100 0.41`. A level without a size is deep. */
export function depthOf(bids: string, asks: string) {
  const levels = (text: string) =>
    (text.match(/\S+/g) ?? []).map((level) => {
      const [price, size = 100_000] = level.split('x');
      return [units(price), units(size)] as const;
    });
  return { bids: levels(bids), asks: levels(asks) };
}
