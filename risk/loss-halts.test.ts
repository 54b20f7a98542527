import { expect, test } from 'vitest';
import { HOUR_MS, NOW_MS, units } from './desk.fixtures.ts';
import { defaultLimits, lossBreaches, startLossWatch, watchEquity } from './index.ts';

/** Each step is an equity and the hours since noon. */
const watchOver = (steps) =>
  steps.reduce(
    (watch, [equity, hours]) => watchEquity(watch, units(equity), NOW_MS + hours * HOUR_MS),
    startLossWatch(units(10_000), NOW_MS),
  );
const breaches = (watch) => lossBreaches(watch, defaultLimits, units(10_000));

// prettier-ignore
test.each([
  ['exactly 3% in a day', [[9_700, 1]], []],
  ['a millionth more', [['9699.999999', 1]], ['DAILY_LOSS']],
  ['a gain given back within the day', [[10_500, 1], [10_000, 2]], []],
  ['2% before midnight and 2% before the day ends', [[9_800, 1], [9_600, 11.99]], ['DAILY_LOSS']],
  ['2% on each side of midnight', [[9_800, 11], [9_600, 12]], []],
  ['a fall across midnight', [[10_000, 11], [9_600, 13]], ['DAILY_LOSS']],
  ['exactly 10% from the peak', [[11_000, 1], [10_000, 2]], []],
  ['a slow fall past 10%', [[9_740, 1], [9_480, 24], [9_220, 48], [8_999, 72]], ['DRAWDOWN']],
  ['a crash', [[8_000, 1]], ['DAILY_LOSS', 'DRAWDOWN']],
])('%s', (_, steps, codes) => {
  expect(breaches(watchOver(steps)).map(({ code }) => code)).toEqual(codes);
});

test('a breach carries its figures, and resuming counts both losses afresh', () => {
  const crashed = watchOver([[8_000, 1]]);
  expect(breaches(crashed)[1]).toEqual({ code: 'DRAWDOWN', loss: units(2_000), limit: units(1_000) });
  const resumed = startLossWatch(crashed.equity, NOW_MS);
  expect(breaches(watchEquity(resumed, units(7_700), NOW_MS))).toEqual([]);
  expect(breaches(watchEquity(resumed, units(7_699), NOW_MS))).toMatchObject([{ code: 'DAILY_LOSS' }]);
});

test('the watch is the same object until equity or the day changes', () => {
  const watch = watchOver([]);
  expect(watchEquity(watch, watch.equity, NOW_MS + HOUR_MS)).toBe(watch);
  expect(watchEquity(watch, watch.equity, NOW_MS + 12 * HOUR_MS).dayStartMs).toBe(Date.UTC(2026, 2, 19));
});
