import { decimal, type Micros, UNIT } from '../../common/decimal.ts';

export const grids = {
  linear_cent: [{ start: '0.0000', end: '1.0000', step: '0.0100' }],
  deci_cent: [{ start: '0.0000', end: '1.0000', step: '0.0010' }],
  tapered_deci_cent: [
    { start: '0.0000', end: '0.1000', step: '0.0010' },
    { start: '0.1000', end: '0.9000', step: '0.0100' },
    { start: '0.9000', end: '1.0000', step: '0.0010' },
  ],
} as const;

export type GridName = keyof typeof grids;

export function isOnGrid(grid: GridName, price: Micros): boolean {
  if (price <= 0n || price >= UNIT) return false;
  return grids[grid].some(
    ({ start, end, step }) =>
      price >= decimal(start) && price <= decimal(end) && (price - decimal(start)) % decimal(step) === 0n,
  );
}
