import { expect, test } from 'vitest';
import { decimal, decimalText, divide, readDecimal } from './decimal.ts';

test.each(['0', '0.000001', '-0.5', '100', '90071992547409.930001'])(
  '%s reads and writes exactly',
  (text) => {
    expect(decimalText(decimal(text))).toBe(text);
  },
);

test.each(['', '.5', '1e3', '0.0000001', ' 1', 0.5])('%j is not a decimal', (text) => {
  expect(readDecimal(text)).toBeUndefined();
});

test('rounding has a direction on both sides of zero', () => {
  const results = [7n, -7n, 6n].flatMap((value) => [divide(value, 2n, 'down'), divide(value, 2n, 'up')]);
  expect(results).toEqual([3n, 4n, -4n, -3n, 3n, 3n]);
});
