import { expect, test } from 'vitest';
import { fitWeight } from './recalibration.ts';

/** Events in which it leaned ten cents from even odds toward YES, which then paid in this share of them. */
const record = (events, paidShare) =>
  Array.from({ length: events }, (_, index) => ({
    byResult: 0.1 * (index < events * paidShare ? 0.5 : -0.5),
    byItself: 0.01,
  }));

test.each([
  ['no evidence keeps the first weight', [], 0.4, 0.4],
  ['25 events without edge halve it', [...record(24, 0.5), { byResult: 0, byItself: 0.01 }], 1, 0.5],
  ['a strategy that exaggerates twofold comes to a half', record(100_000, 0.55), 1, 0.5],
  ['one that is too timid is never amplified', record(1_000, 0.9), 1, 1],
  ['one that is wrong is never turned around', record(1_000, 0.3), 1, 0],
])('%s', (_name, events, firstWeight, weight) => {
  expect(fitWeight(events, firstWeight)).toBe(weight);
});
