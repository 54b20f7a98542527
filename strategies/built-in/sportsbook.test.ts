import { expect, test } from 'vitest';
import { answerOf, NOW } from '../strategy.fixtures.ts';
import { sportsbook } from './sportsbook.ts';

const price = (probability, params = {}, atMs = NOW) =>
  answerOf(sportsbook, { sportsbook: { probability, atMs } }, params);

test('it forecasts the consensus, or a blend of it with the mid', () => {
  expect(price(0.58).probability).toBeCloseTo(0.58, 10);
  expect(price(0.58, { weight: 0.25 }).probability).toBeCloseTo(0.52, 10);
  expect(price(0.58).reason).toContain("58¢ against the market's 50¢");
});

test('no odds, odds from the future and a gap too wide to believe give no opinion', () => {
  expect(answerOf(sportsbook)).toBeUndefined();
  expect(price(0.58, {}, NOW + 1)).toBeUndefined();
  expect(price(0.66)).toBeUndefined();
  expect(price(0.34)).toBeUndefined();
});
