import { expect, test } from 'vitest';
import { marketWithDefaults } from '#markets/market.ts';
import { answerOf, depthAt } from '../strategy.fixtures.ts';
import { crossVenue } from './cross-venue.ts';

const twinMarket = marketWithDefaults('polymarket:TWIN', 'polymarket', {});

/** This market is 49 bid, 51 asked. */
function price(bid, ask, traits = {}, params = {}) {
  const twin = { market: twinMarket, depth: depthAt(bid, ask), inverted: false, tradable: true, ...traits };
  return answerOf(crossVenue, { twin }, params);
}

test.each([
  ['dearer', 56, 58, false, ['yes', 0.51], ['no', 0.44]],
  ['cheaper', 42, 44, false, ['no', 0.51], ['yes', 0.44]],
  ['dearer and inverted', 42, 44, true, ['yes', 0.51], ['yes', 0.44]],
  ['cheaper and inverted', 56, 58, true, ['no', 0.51], ['no', 0.44]],
])(
  'a twin that is %s gives the two legs that pay a dollar together',
  (_name, bid, ask, inverted, own, hedge) => {
    const { legs, reason } = price(bid, ask, { inverted });
    const gap = 1 - 0.51 - 0.07 * 0.51 * 0.49 - 0.44 - 0.05 * 0.44 * 0.56;
    expect(legs).toMatchObject([
      { market: 'kalshi:TEST', outcome: own[0], price: expect.closeTo(own[1] + gap, 6) },
      { market: 'polymarket:TWIN', outcome: hedge[0], price: expect.closeTo(hedge[1] + gap, 6) },
    ]);

    expect(reason).toContain('leave 2¢ after both fees');
  },
);

test('a gap that outlasts either fee but not both is no gap', () => {
  expect(price(53.5, 55)).toBeUndefined();
});

test('against a prices-only venue it values one leg at what a hedge would lock in', () => {
  expect(price(56, 58, { tradable: false }).probability).toBeCloseTo(0.56 - 0.01232, 6);
  expect(price(42, 44, { tradable: false }).probability).toBeCloseTo(0.44 + 0.01232, 6);
  expect(price(56, 58, {}, { hedge: false }).probability).toBeCloseTo(0.56 - 0.01232, 6);
});

test('no twin, a crossed or one-sided twin and a gap too wide to believe give no opinion', () => {
  expect(answerOf(crossVenue)).toBeUndefined();
  expect(price(60, 56)).toBeUndefined();
  expect(price(56, 58, { depth: { ...depthAt(56, 58), asks: [] } })).toBeUndefined();
  expect(price(90, 92)).toBeUndefined();
});
