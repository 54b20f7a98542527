import { describe, expect, test } from 'vitest';
import { NOW_MS, slackGuards, termsOf, TestDesk, units } from '../desk.fixtures.ts';
import { defaultLimits, judgeBasket, judgeBasketOrder } from '../index.ts';

const [K, P, K2] = ['kalshi:K', 'polymarket:P', 'kalshi:K2'];

function pairedDesk(pair = {}) {
  const desk = new TestDesk();
  const [kalshi, polymarket] = [K, P].map((id) => desk.listing(id).market);
  desk.risk.pairs.replace([{ kalshi, polymarket, inverted: false, ...pair }]);
  return desk;
}

/** Each leg, such as `kalshi:K yes`, costs 51¢. */
function basketOf(size: number, legs = [`${K} yes`, `${P} no`], unwindLossMax = 1_000): any {
  return {
    legs: legs.map((leg) => ({
      marketId: leg.split(' ')[0],
      outcome: leg.split(' ')[1],
      price: units(0.51),
    })),
    ...{ size: units(size), payout: units(1), unwindLossMax: units(unwindLossMax) },
  };
}

const shared = (desk: TestDesk) => ({
  ...{ deskState: 'active' as const, limits: defaultLimits, guards: slackGuards, bankroll: units(10_000) },
  ...{ risk: desk.risk, nowMs: NOW_MS, approved: false },
});

function verdictOn(desk: TestDesk, terms, more = {}) {
  const legs = terms.legs.map(({ marketId }) => ({ listing: desk.listing(marketId), feedAlive: true }));
  return judgeBasket({ ...shared(desk), terms, legs, ...more });
}

function codes(desk: TestDesk, terms, more = {}) {
  const { denials, approvalReasons } = verdictOn(desk, terms, more);
  return [...denials, ...approvalReasons].map(({ code }) => code);
}

describe('a basket', () => {
  test('counts its legs together against the threshold and the order limit, and they do not offset', () => {
    const desk = pairedDesk();
    expect(verdictOn(desk, basketOf(196))).toMatchObject({ status: 'accepted', worstLoss: units(199.92) });
    expect(codes(desk, basketOf(197))).toEqual(['EVENT_NEW_RISK']);
    expect(codes(desk, basketOf(490), { approved: true })).toEqual([]);
    expect(codes(desk, basketOf(491), { approved: true })).toEqual(['ORDER_LOSS']);
    expect(desk.risk.exposure()).toBe(0);
  });

  test('is denied whole for one leg, which is named, and a fault of the desk is given once', () => {
    const desk = pairedDesk();
    desk.apply({ kind: 'status', marketId: P, status: 'paused' });
    expect(verdictOn(desk, basketOf(10), { deskState: 'reduce-only' }).denials).toEqual([
      { code: 'DESK_REDUCE_ONLY' },
      { code: 'MARKET_NOT_OPEN', status: 'paused', market: P },
    ]);
  });

  test('needs the cash for all its legs at once', () => {
    expect(codes(new TestDesk(100), basketOf(100, [`${K} yes`, `${K2} yes`]))).toEqual(['INSUFFICIENT_CASH']);
  });

  test.each([
    ['aligned', 'no', {}, []],
    ['aligned', 'yes', {}, ['BASKET_UNPAIRED']],
    ['inverted', 'yes', { inverted: true }, []],
    ['inverted', 'no', { inverted: true }, ['BASKET_UNPAIRED']],
    ['suspended', 'no', { suspended: true }, ['BASKET_UNPAIRED']],
  ])('on a pair that is %s, buying YES and %s', (_, outcome, pair, expected) => {
    expect(codes(pairedDesk(pair), basketOf(10, [`${K} yes`, `${P} ${outcome}`]))).toEqual(expected);
  });

  test('across venues has no leg beyond its pair', () => {
    expect(codes(pairedDesk(), basketOf(10, [`${K2} yes`, `${P} no`]))).toEqual(['BASKET_UNPAIRED']);
    expect(codes(pairedDesk(), basketOf(10, [`${K} yes`, `${P} no`, `${K2} no`]))).toEqual([
      'BASKET_UNPAIRED',
    ]);
  });

  test('needs a bound that covers selling a leg back, where contracts that nobody bids for bring nothing', () => {
    const legs = [`${K} yes`, `${P} no`];
    expect(codes(pairedDesk(), basketOf(100, legs, 2))).toEqual([]);
    expect(verdictOn(pairedDesk(), basketOf(110, legs, 2)).denials).toEqual([
      { code: 'UNWIND_LOSS', loss: units(7.1), limit: units(2) },
    ]);
  });

  test('may not have a leg that Kalshi would net against a holding', () => {
    const desk = pairedDesk();
    desk.fill(P, 'buy 5 yes 0.50');
    expect(codes(desk, basketOf(10))).toEqual([]);
    desk.fill(K, 'buy 5 no 0.50');
    expect(codes(desk, basketOf(10))).toEqual(['BASKET_NETS']);
  });

  test('is held with all its legs to its strategy’s capital, and to the age of its idea', () => {
    const forecast = { strategy: 'gap', atMs: NOW_MS };
    expect(codes(pairedDesk(), basketOf(100), { forecast, capital: units(102) })).toEqual([]);
    expect(codes(pairedDesk(), basketOf(100), { forecast, capital: units(101) })).toEqual(['STRATEGY_LOSS']);
    expect(codes(pairedDesk(), basketOf(100), { forecast: { ...forecast, atMs: 0 } })).toEqual([
      'FORECAST_OLD',
    ]);
  });
});

test('the two markets of a pair are one event, for its limit and its threshold', () => {
  const desk = pairedDesk();
  desk.place(K, 'buy 300 yes 0.50');
  expect(desk.codes(P, 'buy 101 no 0.50')).toEqual(['EVENT_NEW_RISK']);
  desk.fill(K, 'buy 1100 yes 0.50');
  expect(desk.codes(P, 'buy 601 no 0.50')).toEqual(['EVENT_LOSS']);
  expect(desk.risk.standing(10, NOW_MS).events).toHaveLength(1);
  desk.risk.pairs.replace([]);
  expect(desk.codes(P, 'buy 101 no 0.50')).toEqual([]);
});

describe('an order of a basket', () => {
  const cover = { terms: basketOf(100), bought: 0, sold: 0, isCommitted: true, approved: true };
  const stopped = {
    deskState: 'reduce-only',
    breaches: [{ code: 'DAILY_LOSS', loss: 2, limit: 1 }],
    limits: { ...defaultLimits, eventLoss: 0, deskLoss: 0, approvalPerEvent: 0 },
    paused: { markets: [P], strategies: [] },
  };
  function denialsOf(text: string, more = {}, covered = {}) {
    const desk = pairedDesk();
    const request = { ...shared(desk), terms: termsOf(P, text), listing: desk.listing(P), feedAlive: true };
    return judgeBasketOrder({ ...request, ...more }, { ...cover, ...covered }).denials.map(
      ({ code }) => code,
    );
  }

  test('passes what stops new risk only once a leg has filled, and never a halt', () => {
    expect(denialsOf('buy 100 no 0.51', stopped)).toEqual([]);
    expect(denialsOf('buy 100 no 0.51', stopped, { isCommitted: false })).toHaveLength(5);
    expect(denialsOf('buy 100 no 0.51', { deskState: 'halted' })).toEqual(['DESK_HALTED']);
  });

  test.each([
    ['buy 100 no 0.52', {}],
    ['buy 61 no 0.51', { bought: units(40) }],
    ['buy 10 yes 0.51', {}],
  ])('is denied outside its terms: %s', (text, covered) => {
    expect(denialsOf(text, {}, covered)).toEqual(['OUTSIDE_BASKET']);
  });
});

test('an agent needs a person to close a leg, by a sale or by netting, but not what is held beside it', () => {
  const desk = pairedDesk();
  desk.fill(K, 'buy 130 yes 0.50');
  const heldAsLegs = { yes: units(100), no: 0 };
  expect(desk.codes(K, 'sell 30 yes 0.49', { heldAsLegs })).toEqual([]);
  expect(desk.codes(K, 'sell 31 yes 0.49', { heldAsLegs })).toEqual(['BASKET_LEG']);
  expect(desk.codes(K, 'buy 31 no 0.51', { heldAsLegs })).toEqual(['BASKET_LEG']);
  expect(desk.codes(K, 'sell 130 yes 0.49', { heldAsLegs, byPerson: true })).toEqual([]);
});

test('a strategy is held to the smaller of its capital and the limit, and in shadow may only reduce', () => {
  const desk = new TestDesk();
  const forecast = { strategy: 'mine', atMs: NOW_MS };
  const limits = { ...defaultLimits, strategyLoss: units(0.005) };
  expect(desk.codes(K, 'buy 100 yes 0.50', { forecast, limits, capital: units(50) })).toEqual([]);
  expect(desk.codes(K, 'buy 100 yes 0.50', { forecast, capital: units(49) })).toEqual(['STRATEGY_LOSS']);
  expect(desk.codes(K, 'buy 101 yes 0.50', { forecast, limits, capital: units(99) })).toEqual([
    'STRATEGY_LOSS',
  ]);
  desk.fill(K, 'buy 10 yes 0.50');
  expect(desk.codes(K, 'buy 1 yes 0.50', { forecast, inShadow: true, approved: true })).toEqual([
    'STRATEGY_IN_SHADOW',
  ]);
  expect(desk.codes(K, 'sell 10 yes 0.49', { forecast, inShadow: true })).toEqual([]);
});
