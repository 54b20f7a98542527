import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeCash, formatCash, formatPrice, formatRate, formatSize } from './index.ts';
import { parseDecimal, tryParseDecimal } from './index.ts';

const seeded = { seed: 1, numRuns: 3_000 };

test.each([
  ['0.47', 470_000],
  ['120.50', 120_500_000],
  ['-1012.00', -1_012_000_000],
  ['0.000001', 1],
  ['0.4700000000', 470_000],
  ['.5', 500_000],
  ['5.', 5_000_000],
  ['007', 7_000_000],
  ['-0', 0],
  ['9007199254.740991', Number.MAX_SAFE_INTEGER],
])('%s is %d millionths', (text, millionths) => {
  expect(parseDecimal(text)).toBe(millionths);
});

const notDecimals = ['', '-', '.', '1.2.3', '1e3', ' 1', '1 ', '+1', '--1', '1,5', '0x10', 'NaN', '１'];
const inexact = ['0.0000001', '9007199254.740992', '9007199254.740993', '9'.repeat(400)];
test.each([...notDecimals, ...inexact])('%j is not read', (text) => {
  expect(tryParseDecimal(text)).toBeUndefined();
  expect(() => parseDecimal(text)).toThrow(/^.{0,44} is not a number with at most six decimals$/);
});

test('parsing agrees with bigint arithmetic', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,10}\.\d{0,8}$/), (text) => {
      const [whole, fraction] = text.split('.');
      const exact = BigInt(whole + fraction.padEnd(8, '0'));
      const isExact = exact % 100n === 0n && Number.isSafeInteger(Number(exact / 100n));
      expect(tryParseDecimal(text)).toBe(isExact ? Number(exact / 100n) : undefined);
    }),
    seeded,
  );
});

test('every amount survives being written and read', async () => {
  await fc.assert(
    fc.property(fc.maxSafeInteger(), (amount) => {
      for (const format of [formatCash, formatSize]) expect(parseDecimal(format(amount))).toBe(amount);
    }),
    seeded,
  );
});

test('cash and prices show at least cents, and sizes and rates only what they need', () => {
  expect([0, -0, 1, -500_000, 120_000_000].map(formatCash)).toEqual([
    '0.00',
    '0.00',
    '0.000001',
    '-0.50',
    '120.00',
  ]);
  expect([470_000, 1_000].map(formatPrice)).toEqual(['0.47', '0.001']);
  expect([0, 100_000_000, 2_500_000].map(formatSize)).toEqual(['0', '100', '2.5']);
  expect(formatRate(17_500)).toBe('0.0175');
});

test.each([0.5, NaN, Infinity, 2 ** 53])('%d is not written as an amount', (amount) => {
  expect(() => formatCash(amount)).toThrow(RangeError);
});

test.each([
  [-1_234_500_000, '-$1,234.50'],
  [1_005_000, '$1.01'],
  [1_004_999, '$1.00'],
  [-4_000, '$0.00'],
  [9_007_199_254_734_999, '$9,007,199,254.73'],
])('%d millionths is described as %s', (amount, text) => {
  expect(describeCash(amount)).toBe(text);
});
