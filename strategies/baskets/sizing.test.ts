import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CENT, ONE } from '#base/money/index.ts';
import { missingLegLoss, takingCost } from '#markets/basket.ts';
import { mirrorPrice } from '#markets/order.ts';
import { isOnGrid } from '#markets/price-grid.ts';
import { defaultSizingSettings } from '../trading/settings.ts';
import { K, P, depthOf, marketOf, units } from './basket.fixtures.ts';
import { sizeBasket } from './sizing.ts';

const DAY_MS = 86_400_000;

/** YES is offered at 40¢ at Kalshi and NO at 55¢ at Polymarket, with no fees. */
function factsOf({ kalshi = {}, polymarket = {}, worst = [0.99, 0.99], payout = 1, ...facts }: any = {}) {
  const staked = { yes: 0, no: 0 };
  return {
    basket: {
      payout,
      legs: [
        { market: K, outcome: 'yes', price: worst[0] },
        { market: P, outcome: 'no', price: worst[1] },
      ],
    },
    markets: [
      { market: marketOf(K), depth: depthOf('0.38', '0.40'), staked, ...kalshi },
      { market: marketOf(P), depth: depthOf('0.45', '0.47'), staked, ...polymarket },
    ],
    ...{ bankroll: units(10_000), lossMax: units(500), settings: defaultSizingSettings, nowMs: 0 },
    ...facts,
  };
}
const termsOf = (changes?: object) => (sizeBasket(factsOf(changes)) as any).terms;

test('a basket stakes up to the cap on its dearer leg, with room for each price to move', () => {
  expect(termsOf()).toEqual({
    legs: [
      { marketId: K, outcome: 'yes', price: units(0.42) },
      { marketId: P, outcome: 'no', price: units(0.57) },
    ],
    // $250 ÷ 0.57.
    size: units(438),
    payout: ONE,
    // Bought 4¢ above the bid, and sold back up to 2¢ below it.
    unwindLossMax: units(26.28),
  });
});

test('no leg goes above the price that its strategy gave', () => {
  expect(termsOf({ worst: [0.4, 0.565] }).legs.map(({ price }) => price / CENT)).toEqual([40, 56]);
});

test('the thinnest leg sets the size, and edge is spent on its deeper levels first', () => {
  const terms = termsOf({
    kalshi: { depth: depthOf('0.38', '0.42x100 0.43x100 0.44x200 0.45') },
  });
  expect(terms.legs.map(({ price }) => price / CENT)).toEqual([44, 55]);
  expect(terms.size).toBe(units(100));
});

const closingIn = (days: number) => ({ polymarket: { market: marketOf(P, { closeAtMs: days * DAY_MS }) } });

test('locked capital takes the room that prices have, until the later leg closes', () => {
  // 10% a year for 120 days leaves 96.8¢.
  expect(termsOf(closingIn(120)).legs.reduce((sum, { price }) => sum + price, 0)).toBe(96 * CENT);
});

const fees = { formula: 'kalshi', takerRate: 200_000, makerRate: 0, cashStep: 100 } as const;

test.each([
  ['no_edge', 'fees take the gap', { kalshi: { market: marketOf(K, { fees }) } }],
  ['no_edge', 'the offer has passed its worst price', { worst: [0.39, 0.99] }],
  ['no_edge', 'twins cannot pay two dollars', { payout: 2, kalshi: { depth: depthOf('0.48', '0.50') } }],
  ['low_return', 'five cents take a year', closingIn(365)],
  ['no_quote', 'a leg has no offer', { kalshi: { depth: depthOf('0.38', '') } }],
  ['no_quote', 'a book is crossed', { kalshi: { depth: depthOf('0.41', '0.40') } }],
  ['thin_book', 'a leg offers next to nothing', { kalshi: { depth: depthOf('0.38', '0.40x20') } }],
  ['holds_other_side', 'the desk holds NO', { kalshi: { staked: { yes: 0, no: units(1) } } }],
  ['at_target', 'a leg is fully staked', { polymarket: { staked: { yes: 0, no: units(249) } } }],
  ['too_small', 'its strategy has no room', { lossMax: units(5) }],
])('%s: %s', (code, _, changes) => {
  expect(sizeBasket(factsOf(changes))).toMatchObject({ kind: 'none', code });
});

test('any basket pays at its worst prices, fits its budget and can be unwound within its bound', async () => {
  const cents = fc.integer({ min: 20, max: 60 });
  const size = fc.integer({ min: 1, max: 3_000 });
  let sized = 0;
  await fc.assert(
    fc.property(cents, cents, size, size, fc.integer({ min: 0, max: 500 }), (yes, no, a, b, budget) => {
      const price = (amount: number) => (amount / 100).toFixed(2);
      const withFees = (id: string) => marketOf(id, { fees: undefined });
      const facts = factsOf({
        kalshi: {
          market: withFees(K),
          depth: depthOf(price(yes - 2), `${price(yes)}x${a} ${price(yes + 1)}x${b}`),
        },
        polymarket: { market: withFees(P), depth: depthOf(`${price(100 - no)}x${b}`, price(103 - no)) },
        lossMax: units(budget),
      });
      const sizing = sizeBasket(facts);
      if (sizing.kind === 'none') return;
      sized++;
      const { terms } = sizing;
      const legs = terms.legs.map((leg, index) => ({ ...leg, ...facts.markets[index] }));
      const cost = legs.reduce((sum, leg) => sum + takingCost(leg.market, leg.price, terms.size), 0);
      expect(cost).toBeLessThanOrEqual(Math.min(facts.lossMax, terms.size * 0.99 + 200));
      expect(legs.every((leg) => isOnGrid(leg.market.grid, mirrorPrice(leg.outcome, leg.price)))).toBe(true);
      expect(missingLegLoss(legs, terms.size)).toBeLessThan(terms.unwindLossMax);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(sized).toBeGreaterThan(100);
});
