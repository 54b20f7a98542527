import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CENT, ONE } from '#base/money/index.ts';
import { isOnGrid, snapToGrid, uniformGrid } from './price-grid.ts';

const tapered = [
  { start: 0, end: 100_000, step: 1_000 },
  { start: 100_000, end: 900_000, step: CENT },
  { start: 900_000, end: ONE, step: 1_000 },
];
const withHoles = [
  { start: 50_000, end: 125_000, step: 20_000 },
  { start: 300_000, end: 610_000, step: 250_000 },
];

test.each([
  [0, undefined, 1_000],
  [999, undefined, 1_000],
  [99_500, 99_000, 100_000],
  [100_001, 100_000, 110_000],
  [470_000, 470_000, 470_000],
  [899_999, 890_000, 900_000],
  [999_001, 999_000, undefined],
  [ONE, 999_000, undefined],
])('on a tapered grid %d snaps down to %s and up to %s', (price, down, up) => {
  expect([snapToGrid(tapered, price, 'down'), snapToGrid(tapered, price, 'up')]).toEqual([down, up]);
});

test.each([
  ['a uniform grid', uniformGrid(2_500)],
  ['a tapered grid', tapered],
  ['ranges that do not meet', withHoles],
])('snapping agrees with a list of every valid price of %s', async (_, grid) => {
  const valid = grid
    .flatMap(({ start, end, step }) =>
      Array.from({ length: (end - start) / step + 1 }, (__, n) => start + n * step),
    )
    .filter((price) => price > 0 && price < ONE);
  const prices = fc.oneof(fc.integer({ min: -CENT, max: ONE + CENT }), fc.constantFrom(0, ONE, ...valid));
  await fc.assert(
    fc.property(prices, (price) => {
      expect(snapToGrid(grid, price, 'down')).toBe(valid.findLast((tick) => tick <= price));
      expect(snapToGrid(grid, price, 'up')).toBe(valid.find((tick) => tick >= price));
      expect(isOnGrid(grid, price)).toBe(valid.includes(price));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
