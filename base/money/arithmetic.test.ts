import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { divide, mulDiv, ONE, roundToStep, shareOf, valueOf } from './index.ts';

const seeded = { seed: 1, numRuns: 2_000 };

test.each([
  [7n, 2n, 3, 4],
  [-7n, 2n, -4, -3],
  [6n, 2n, 3, 3],
  [-6n, 2n, -3, -3],
  [0n, 5n, 0, 0],
  [-1n, 5n, -1, 0],
])('%d ÷ %d is %d rounded down and %d rounded up', (dividend, divisor, down, up) => {
  expect([divide(dividend, divisor, 'down'), divide(dividend, divisor, 'up')]).toEqual([down, up]);
});

test('the two roundings are the nearest whole numbers on either side of the exact quotient', async () => {
  const factor = fc.integer({ min: -1e10, max: 1e10 });
  await fc.assert(
    fc.property(factor, factor, fc.integer({ min: ONE, max: 1e9 }), (a, b, divisor) => {
      const product = BigInt(a) * BigInt(b);
      const [down, up] = [mulDiv(a, b, divisor, 'down'), mulDiv(a, b, divisor, 'up')];
      expect(BigInt(down) * BigInt(divisor) <= product).toBe(true);
      expect(BigInt(up) * BigInt(divisor) >= product).toBe(true);
      expect(up - down).toBe(product % BigInt(divisor) === 0n ? 0 : 1);
    }),
    seeded,
  );
});

test('a product beyond floating point stays exact', () => {
  expect(valueOf(8_999_999_999_999_999, 999_999, 'down')).toBe(8_999_990_999_999_999);
  expect(valueOf(8_999_999_999_999_999, 999_999, 'up')).toBe(8_999_991_000_000_000);
  expect(shareOf(10_000 * ONE, 75_000, 'down')).toBe(750 * ONE);
});

test.each([
  [1_234, 100, 1_200, 1_300],
  [-1_234, 100, -1_300, -1_200],
  [1_200, 100, 1_200, 1_200],
  [-1, 100, -100, 0],
])('%d in steps of %d is %d down and %d up', (amount, step, down, up) => {
  expect([roundToStep(amount, step, 'down'), roundToStep(amount, step, 'up')]).toEqual([down, up]);
});

test.each([
  ['a result too large to be exact', () => mulDiv(Number.MAX_SAFE_INTEGER, 2, 1, 'down')],
  ['a step that leads past the exact range', () => roundToStep(Number.MAX_SAFE_INTEGER, 7, 'up')],
  ['a fraction', () => valueOf(ONE, 0.47, 'down')],
  ['NaN', () => valueOf(NaN, ONE, 'down')],
  ['a divisor of zero', () => divide(1n, 0n, 'down')],
  ['a negative divisor, which would round the wrong way', () => mulDiv(7, 1, -2, 'down')],
])('%s throws', (_, compute) => {
  expect(compute).toThrow(RangeError);
});
