import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { luckIn } from './verdict.ts';

const buy = (marketId, outcome) => ({ marketId, outcome, side: 'buy', price: ONE / 2, size: 100 * ONE });
const fills = [buy('home', 'yes'), buy('away', 'no')];
const eventsOf = (home, away) => new Map(Object.entries({ home, away }));

test('bets on one event are as lucky as one bet of their joint size', () => {
  expect(luckIn(fills, eventsOf('game', 'game'))).toBe(100 * ONE);
  expect(luckIn(fills, eventsOf('game', 'other'))).toBeCloseTo(50 * Math.SQRT2 * ONE);
});
