import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CENT, ONE } from '#base/money/index.ts';
import { feeFor, standardFees } from '#markets/fees.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { mirrorPrice } from '#markets/order.ts';
import { isOnGrid, uniformGrid } from '#markets/price-grid.ts';
import { depthAt, market } from '../strategy.fixtures.ts';
import { defaultSizingSettings } from './settings.ts';
import { sizeOrder } from './sizing.ts';

const size = (facts) =>
  sizeOrder({
    probability: 0.55,
    forecastMid: undefined,
    market,
    depth: depthAt(49, 50),
    bankroll: 10_000 * ONE,
    staked: { yes: 0, no: 0 },
    lossMax: 500 * ONE,
    settings: defaultSizingSettings,
    ...facts,
  });

test('it stakes a fifth of Kelly, with the fee counted', () => {
  // A contract costs 51.75¢, so the target is 0.2 × (55 − 51.75) ÷ 48.25 × $10,000 = $134.71.
  // At the limit of 52¢ one costs 53.7472¢, and 250 fit.
  expect(size({})).toEqual({
    kind: 'order',
    terms: { marketId: market.id, outcome: 'yes', side: 'buy', price: 520_000, size: 250 * ONE, type: 'ioc' },
    worstLoss: 134_368_000,
    edge: 32_500,
    reason:
      'YES is offered at 50¢ and valued at 55¢, an edge of 3.3¢ after fees. The target stake is $134.71.',
  });
});

test.each([
  ['NO mirrors YES', { probability: 0.45, depth: depthAt(50, 51) }, 'no', 52, 250],
  ['a thin edge leaves no room to slip', { probability: 0.5275 }, 'yes', 50, 80],
  ['a large edge stops at the cap for a market', { probability: 0.9 }, 'yes', 52, 465],
  ['the cap for an order', { lossMax: 50 * ONE }, 'yes', 52, 93],
  [
    'a quarter of the depth within the limit',
    { depth: depthAt(49, 50, 100), probability: 0.9 },
    'yes',
    52,
    75,
  ],
  ['a large gap is topped up', { staked: { yes: 50 * ONE, no: 0 } }, 'yes', 52, 157],
  ['a $200 desk', { bankroll: 200 * ONE }, 'yes', 52, 5],
  ['a size step of 7.5', { market: { ...market, sizeStep: 7.5 * ONE } }, 'yes', 52, 240],
  ['a book with only offers', { depth: { ...depthAt(49, 50), bids: [] } }, 'yes', 52, 250],
  ['a rise since the forecast leaves its value alone', { forecastMid: 45 * CENT }, 'yes', 52, 250],
])('%s', (_name, facts, outcome, cents, contracts) => {
  expect(size(facts).terms).toMatchObject({ outcome, price: cents * CENT, size: contracts * ONE });
});

test('a few cheap contracts do not set the stake for dearer ones', () => {
  const asks = [
    [50 * CENT, 5 * ONE],
    [52 * CENT, 10_000 * ONE],
  ];
  // At 52¢ the target is only $54.17.
  expect(size({ depth: { bids: [], asks } }).terms.size).toBe(100 * ONE);
});

test.each([
  ['no_quote', { depth: { bids: [], asks: [] } }],
  ['no_quote', { depth: depthAt(45, 40) }],
  ['no_edge', { probability: 0.5274 }],
  ['no_edge', { probability: 0.495 }],
  ['no_edge', { probability: 0.6, forecastMid: 60 * CENT }],
  ['no_edge', { probability: 0.4, forecastMid: 35 * CENT }],
  ['holds_other_side', { staked: { yes: 0, no: ONE } }],
  ['at_target', { staked: { yes: 100 * ONE, no: 0 } }],
  ['at_target', { staked: { yes: 900 * ONE, no: 0 } }],
  ['thin_book', { depth: depthAt(49, 50, 1) }],
  ['too_small', { lossMax: 5 * ONE }],
  ['too_small', { lossMax: -ONE }],
  ['too_small', { bankroll: 0 }],
  ['too_small', { bankroll: 100 * ONE, market: { ...market, minSize: 5 * ONE } }],
])('no order, with the code %s (%#)', (code, facts) => {
  expect(size(facts)).toMatchObject({ kind: 'none', code });
});

test.each([
  [5, 100, 25],
  [30, 100, 25],
  [50, 30, 7],
])('at %d¢ with %d on offer, it buys %d', (ask, offered, contracts) => {
  const depth = { bids: [], asks: [[ask * CENT, offered * ONE]] };
  expect(size({ probability: 0.7, depth })).toMatchObject({ terms: { size: contracts * ONE } });
});

test.each([NaN, 1.01, -1])('%d is refused as a probability', (probability) => {
  expect(() => size({ probability })).toThrow('is not a probability');
});

test('every order is valid, keeps its edge and its caps, and repeating the idea never passes the target', async () => {
  const tapered = [
    { start: 0, end: 10 * CENT, step: 1_000 },
    { start: 10 * CENT, end: ONE, step: CENT },
  ];
  const cases = fc.record({
    probability: fc.integer({ min: 0, max: 1_000 }).map((thousandths) => thousandths / 1_000),
    bid: fc.integer({ min: 1, max: 95 }),
    spread: fc.integer({ min: 1, max: 4 }),
    contracts: fc.integer({ min: 1, max: 5_000 }),
    bankroll: fc.integer({ min: 50, max: 100_000 }).map((dollars) => dollars * ONE),
    lossMax: fc.integer({ min: 1, max: 1_000 }).map((dollars) => dollars * ONE),
    fees: fc.constantFrom(...Object.values(standardFees), { ...standardFees.kalshi, cashStep: CENT }),
    grid: fc.constantFrom(uniformGrid(CENT), uniformGrid(1_000), tapered),
  });
  let orders = 0;
  const property = fc.property(cases, ({ bid, spread, contracts, fees, grid, ...rest }) => {
    const facts = {
      ...rest,
      market: { ...market, fees, grid },
      depth: depthAt(bid, bid + spread, contracts),
    };
    const staked = { yes: 0, no: 0 };
    for (let round = 0, sizing; (sizing = size({ ...facts, staked })).kind === 'order'; round++) {
      const { outcome, price, size: millionths } = sizing.terms;
      const count = millionths / ONE;
      const worth = outcome === 'yes' ? rest.probability : 1 - rest.probability;
      const cost = (cents) => cents / 100 + (fees.takerRate / ONE) * (cents / 100) * (1 - cents / 100);
      const best = cost(outcome === 'yes' ? bid + spread : 100 - bid);
      const loss = price * count + feeFor(fees, { ...sizing.terms, liquidity: 'taker' });
      staked[outcome] += loss;
      orders++;

      expect(Number.isInteger(count) && count > 0).toBe(true);
      expect(isOnGrid(grid, mirrorPrice(outcome, price))).toBe(true);
      expect(worth - cost(price / CENT)).toBeGreaterThan(0.01 - 1e-6);
      expect(sizing.worstLoss).toBe(loss);
      expect(loss).toBeLessThanOrEqual(rest.lossMax);
      expect(count).toBeLessThanOrEqual((3 * contracts) / 4);
      expect(staked[outcome] / rest.bankroll).toBeLessThan(
        Math.min(0.025, (0.2 * (worth - best)) / (1 - best)) + 1e-6,
      );
      expect(round).toBeLessThan(3);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(orders).toBeGreaterThan(200);
});

test('an edge too small for the time that it locks capital is passed over', () => {
  const dayMs = 86_400_000;
  const closingIn = (days: number) =>
    sizeOrder({
      ...{ probability: 0.53, forecastMid: undefined, bankroll: 10_000 * ONE, lossMax: 500 * ONE, nowMs: 0 },
      market: marketWithDefaults('kalshi:A', 'kalshi', { closeAtMs: days * dayMs }),
      depth: { bids: [[480_000, 9_000 * ONE]], asks: [[500_000, 9_000 * ONE]] },
      staked: { yes: 0, no: 0 },
      settings: defaultSizingSettings,
    });
  // 1.25¢ on 51.75¢ is 10% a year over 88 days.
  expect([closingIn(88).kind, closingIn(89)]).toMatchObject(['order', { code: 'low_return' }]);
});
