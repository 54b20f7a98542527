import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { DAY, HOUR, listed, quote, resultOf, settled } from './backtest.fixtures.ts';
import { luckIn } from './verdict.ts';

const buy = (marketId, outcome) => ({ marketId, outcome, side: 'buy', price: ONE / 2, size: 100 * ONE });
const fills = [buy('home', 'yes'), buy('away', 'no')];
const eventsOf = (home, away) => new Map(Object.entries({ home, away }));

test('bets on one event are as lucky as one bet of their joint size', () => {
  expect(luckIn(fills, eventsOf('game', 'game'))).toBe(100 * ONE);
  expect(luckIn(fills, eventsOf('game', 'other'))).toBeCloseTo(50 * Math.SQRT2 * ONE);
});

test.each([
  [
    'two favourites that its strategy calls a hedge',
    { outcome: 'yes', bid: 0.92, payout: 2, paid: [1, 1] },
    false,
  ],
  [
    'NO on two exclusive outcomes',
    { outcome: 'no', bid: 0.54, payout: 1, paid: [1, 0], exclusive: true },
    true,
  ],
])('a basket of %s, which paid 20 times', async (_, { outcome, bid, payout, paid, exclusive }, edge) => {
  const events = Array.from({ length: 20 }, (_day, day) =>
    paid.flatMap((yes, leg) => {
      const [id, at] = [`kalshi:${day}-${leg}`, day * DAY];
      return [
        listed(at, id, { eventId: `E${day}`, exclusive }),
        ...[0, 1, 2, 3].map((second) => quote(at + second, id, bid, bid + 0.01, { size: 200 })),
        settled(at + HOUR, id, yes),
      ];
    }),
  ).flat();
  const price = ({ market, related }) => {
    const legs = [market, related[0].market].map(({ id }) => ({ market: id, outcome, price: 0.99 }));
    return { legs, payout, reason: 'A test.' };
  };
  expect(await resultOf(events, { name: 'test', price })).toMatchObject({
    baskets: { complete: 20 },
    verdict: { edge, sentence: expect.stringContaining('the trades made') },
  });
});
