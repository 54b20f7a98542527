import { expect, test } from 'vitest';
import { isWorking, nextOrderState, orderStates } from './order-states.ts';

const changes = [
  'accepted',
  'partFilled',
  'filled',
  'cancelAsked',
  'cancelled',
  'expired',
  'rejected',
  'lost',
];

test.each([
  ['a resting order fills', ['accepted', 'partFilled', 'filled'], 'filled'],
  ['a fill beats the reply', ['filled', 'accepted'], 'filled'],
  ['a late reply does not undo a cancel in flight', ['cancelAsked', 'accepted', 'partFilled'], 'cancelling'],
  ['a cancel overtakes a refusal', ['cancelAsked', 'rejected'], 'rejected'],
  ['asking to cancel proves nothing', ['lost', 'cancelAsked'], 'unknown'],
  ['the venue finds a lost order', ['lost', 'accepted'], 'open'],
  ['a part fill lands after the cancel', ['accepted', 'cancelled', 'partFilled'], 'cancelled'],
  ['the last fill lands after the expiry', ['accepted', 'expired', 'filled'], 'filled'],
  ['a refused order traded after all', ['rejected', 'partFilled'], 'cancelled'],
])('%s', (_, story, state) => {
  expect(story.reduce(nextOrderState, 'sending')).toBe(state);
});

test('capital stays reserved until the venue has ended the order', () => {
  expect(orderStates.filter(isWorking)).toEqual(['sending', 'open', 'cancelling', 'unknown']);
  for (const state of orderStates.filter(isWorking)) {
    for (const change of ['cancelAsked', 'lost']) expect(isWorking(nextOrderState(state, change))).toBe(true);
  }
});

test.each(orderStates)('from %s a repeated report changes nothing, and a last fill is final', (state) => {
  for (const change of changes) {
    const next = nextOrderState(state, change);
    expect(nextOrderState(next, change)).toBe(next);
    expect(isWorking(next) && !isWorking(state)).toBe(false);
    expect(nextOrderState(nextOrderState(state, 'filled'), change)).toBe('filled');
  }
});
