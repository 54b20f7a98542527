import { expect, test } from 'vitest';
import { marketWithDefaults } from './market.ts';
import { venueOf } from './venues.ts';

test('a term that is left out or undefined takes its default', () => {
  const market = marketWithDefaults('polymarket:0xab', 'polymarket', { title: undefined, eventId: 'vote' });
  expect(market).toMatchObject({
    title: '0xab',
    eventId: 'vote',
    exclusive: false,
    fees: { takerRate: 50_000 },
  });
  expect(market.grid).toEqual([{ start: 0, end: 1_000_000, step: 1_000 }]);
  expect(market).not.toHaveProperty('closeAtMs');
  expect(JSON.parse(JSON.stringify(market))).toStrictEqual(market);
});

test.each([
  ['kalshi:KXRAIN-26', 'kalshi'],
  ['polymarket:a:b', 'polymarket'],
  ['kalshi:', undefined],
  ['kalshix:A', undefined],
  ['KXRAIN-26', undefined],
])('the venue of %s is %s', (marketId, venue) => {
  expect(venueOf(marketId)).toBe(venue);
});
