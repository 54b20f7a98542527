import { expect, test } from 'vitest';
import { bookSideOf, mirrorPrice, orderTypes, otherOutcome, outcomes, rests } from './order.ts';

test.each([
  ['buy', 'yes', 'bid', 300_000],
  ['sell', 'yes', 'ask', 300_000],
  ['buy', 'no', 'ask', 700_000],
  ['sell', 'no', 'bid', 700_000],
])('to %s %s at 0.30 is a YES %s at %d', (side, outcome, bookSide, yesPrice) => {
  expect([bookSideOf({ side, outcome }), mirrorPrice(outcome, 300_000)]).toEqual([bookSide, yesPrice]);
});

test('only two types rest, and each outcome has its other', () => {
  expect(orderTypes.filter(rests)).toEqual(['rest', 'post-only']);
  expect(outcomes.map(otherOutcome)).toEqual(['no', 'yes']);
});
