import { expect, test } from 'vitest';
import { pricingTrigger } from './trigger.ts';

const last = { atMs: 0, mid: 500_000 };

test.each([
  [undefined, {}, 'first_quote'],
  [undefined, { mid: undefined }, undefined],
  [last, {}, undefined],
  [last, { mid: 509_999 }, undefined],
  [last, { mid: 510_000 }, 'price_move'],
  [last, { mid: 490_000 }, 'price_move'],
  [last, { hasNewSignal: true }, 'signal'],
  [last, { nowMs: 3_599_999 }, undefined],
  [last, { nowMs: 3_600_000 }, 'hourly'],
  [last, { nowMs: 3_600_000, hasNewSignal: true, mid: undefined }, undefined],
])('after %j, %j gives %s', (previous, moment, trigger) => {
  expect(pricingTrigger(previous, { nowMs: 0, mid: 500_000, hasNewSignal: false, ...moment })).toBe(trigger);
});
