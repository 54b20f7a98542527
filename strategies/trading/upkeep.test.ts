import { expect, test } from 'vitest';
import { CENT } from '#base/money/index.ts';
import { depthAt, market } from '../strategy.fixtures.ts';
import { reviewOrder } from './upkeep.ts';

const review = (terms, depth, probability) =>
  reviewOrder({
    order: { outcome: 'yes', side: 'buy', price: 50 * CENT, type: 'ioc', ...terms },
    market,
    depth,
    probability,
  });

test.each([
  ['a waiting buy at the offer', {}, depthAt(49, 50), 0.52, 'keep'],
  ['its edge eaten by the fee', {}, depthAt(49, 50), 0.5175, 'edge_gone'],
  ['a better offer that leaves an edge', {}, depthAt(44, 45), 0.5, 'keep'],
  ['the offer past its price', {}, depthAt(50, 51), 0.9, 'market_moved'],
  ['no offer left', {}, { ...depthAt(49, 50), asks: [] }, 0.9, 'market_moved'],
  ['a gap in the feed', {}, { bids: [], asks: [] }, 0.9, 'keep'],
  ['no forecast', {}, depthAt(49, 50), undefined, 'keep'],
  ['a waiting buy of NO', { outcome: 'no' }, depthAt(50, 51), 0.4, 'keep'],
  ['NO past its price', { outcome: 'no' }, depthAt(49, 50), 0.4, 'market_moved'],
  ['NO without edge', { outcome: 'no' }, depthAt(50, 51), 0.6, 'edge_gone'],
  ['a resting buy away from the market', { type: 'rest' }, depthAt(60, 61), 0.505, 'keep'],
  ['a resting buy without edge', { type: 'post-only' }, depthAt(60, 61), 0.5, 'edge_gone'],
  ['a sale against the forecast', { side: 'sell' }, depthAt(50, 51), 0.9, 'keep'],
  ['a sale above the bid', { side: 'sell' }, depthAt(49, 50), 0.1, 'market_moved'],
])('%s', (_name, terms, depth, probability, verdict) => {
  const upkeep = review(terms, depth, probability);
  expect(upkeep.code ?? upkeep.action).toBe(verdict);
});

test('a withdrawal gives its numbers', () => {
  expect(review({}, depthAt(52, 53), 0.9).reason).toBe('YES is at 53¢, so an order at 50¢ would not fill.');
  expect(review({}, depthAt(49, 50), 0.4).reason).toBe(
    'YES is forecast at 40¢ and costs 51.8¢ with its fee.',
  );
});
