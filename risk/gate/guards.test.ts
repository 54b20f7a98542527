import { describe, expect, test } from 'vitest';
import { HOUR_MS, NOW_MS, termsOf, TestDesk, units } from '../desk.fixtures.ts';
import {
  defaultGuards as guards,
  defaultLimits,
  lossBreaches,
  startLossWatch,
  watchEquity,
} from '../index.ts';

const K = 'kalshi:A';
const resting = { type: 'rest', expiresAtMs: NOW_MS + HOUR_MS } as const;

function rest(desk: TestDesk, text: string, more = {}) {
  const terms = termsOf(K, text, resting);
  desk.risk.reserve(text, desk.listing(K).market, terms, desk.judge(terms, more), desk.nowMs);
}

const denialsOf = (desk: TestDesk, text: string, request = {}, terms = {}) =>
  desk.judge(termsOf(K, text, terms), { guards, ...request }).denials.map(({ code }) => code);

// The book is 100 contracts at 0.49 and at 0.51.
test.each([
  ['buy 10 yes 0.66', {}, []],
  ['buy 10 yes 0.67', {}, ['PRICE_COLLAR']],
  ['buy 10 no 0.66', {}, []],
  ['buy 10 no 0.67', {}, ['PRICE_COLLAR']],
  ['buy 10 yes 0.01', {}, []],
  ['buy 300 yes 0.51', {}, []],
  ['buy 300.01 yes 0.51', {}, ['DEPTH_SHARE']],
  ['buy 10 yes 0.51', { forecast: { strategy: 'a', atMs: NOW_MS - 900_000 } }, []],
  ['buy 10 yes 0.51', { forecast: { strategy: 'a', atMs: NOW_MS - 901_000 } }, ['FORECAST_OLD']],
  ['buy 10 yes 0.51', { forecast: { strategy: 'a', atMs: 0 }, approved: true }, []],
  ['buy 10 yes 0.51', { paused: { markets: [K], strategies: [] } }, ['MARKET_PAUSED']],
  [
    'buy 10 yes 0.51',
    { paused: { markets: [], strategies: ['a'] }, forecast: { strategy: 'a', atMs: NOW_MS } },
    ['STRATEGY_PAUSED'],
  ],
  ['buy 10 yes 0.51', { paused: { markets: [], strategies: ['a'] } }, []],
  ['buy 100 yes 0.51', { shardCash: units(51) }, []],
  ['buy 100 yes 0.51', { shardCash: units(50.99) }, ['INSUFFICIENT_SHARD_CASH']],
  ['buy 300 yes 0.51', { pendingOfAgent: 9, limits: { ...defaultLimits, approvalPerEvent: 0 } }, []],
  [
    'buy 300 yes 0.51',
    { pendingOfAgent: 10, limits: { ...defaultLimits, approvalPerEvent: 0 } },
    ['TOO_MANY_PENDING'],
  ],
  ['buy 300 yes 0.51', { pendingOfAgent: 10 }, []],
])('%s with %j is denied for %j', (text, request, codes) => {
  expect(denialsOf(new TestDesk(), text, request)).toEqual(codes);
});

test('the depth of a sampled book never denies, and neither does a close that is a minute off', () => {
  const desk = new TestDesk();
  desk.list(K, { closeAtMs: NOW_MS + 60_000 });
  desk.apply({ kind: 'snapshot', marketId: K, bids: [], asks: [[units(0.51), units(1)]], sampled: true });
  expect(denialsOf(desk, 'buy 300 yes 0.51')).toEqual([]);
  desk.nowMs += 1;
  expect(denialsOf(desk, 'buy 300 yes 0.51')).toEqual(['NEAR_CLOSE']);
});

test('a resting order that crosses is held to the depth too, however deep a level is', () => {
  const desk = new TestDesk();
  expect([
    denialsOf(desk, 'buy 301 yes 0.51', {}, resting),
    denialsOf(desk, 'buy 301 yes 0.50', {}, resting),
  ]).toEqual([['DEPTH_SHARE'], []]);
  desk.apply({ kind: 'snapshot', marketId: K, bids: [], asks: [[units(0.51), units(1e9)]], sampled: false });
  expect(denialsOf(desk, 'buy 10 yes 0.51', { guards: { ...guards, depthShare: units(1_000) } })).toEqual([]);
});

test('what an order that reduces will close cannot be taken from it by a second', () => {
  const desk = new TestDesk();
  desk.fill(K, 'buy 100 yes 0.51');
  rest(desk, 'buy 100 no 0.40');
  expect(denialsOf(desk, 'buy 100 no 0.51')).toEqual(['INSUFFICIENT_HOLDINGS']);
});

test('only a person may sell one side of a hedge while the desk may only reduce', () => {
  const desk = new TestDesk();
  for (const outcome of ['yes', 'no']) desk.fill('polymarket:B', `buy 100 ${outcome} 0.51`);
  const codes = (byPerson: boolean, text: string) =>
    desk.codes('polymarket:B', text, { deskState: 'reduce-only', byPerson });
  expect([
    codes(false, 'sell 100 yes 0.49'),
    codes(true, 'sell 100 yes 0.49'),
    codes(true, 'buy 1 yes 0.51'),
  ]).toEqual([['DESK_REDUCE_ONLY'], [], ['DESK_REDUCE_ONLY']]);
});

test('an order may not meet our own, in either outcome’s terms, unless ours only waits for approval', () => {
  const desk = new TestDesk();
  rest(desk, 'buy 10 yes 0.50');
  expect([
    denialsOf(desk, 'buy 10 no 0.50'),
    denialsOf(desk, 'buy 10 no 0.49'),
    denialsOf(desk, 'buy 10 yes 0.51'),
  ]).toEqual([['SELF_TRADE'], [], []]);

  const waiting = new TestDesk();
  rest(waiting, 'buy 500 yes 0.50');
  expect(denialsOf(waiting, 'buy 10 no 0.51')).toEqual([]);
});

test('the same resting order twice is a duplicate, and so is an agent’s same immediate one', () => {
  const desk = new TestDesk();
  rest(desk, 'buy 10 yes 0.40');
  desk.place(K, 'buy 10 yes 0.51');
  expect([
    denialsOf(desk, 'buy 10 yes 0.40', {}, resting),
    denialsOf(desk, 'buy 11 yes 0.40', {}, resting),
  ]).toEqual([['DUPLICATE'], []]);
  expect([
    denialsOf(desk, 'buy 10 yes 0.51', { pendingOfAgent: 0 }),
    denialsOf(desk, 'buy 10 yes 0.51'),
  ]).toEqual([['DUPLICATE'], []]);
});

test('the order rate counts the last minute’s accepted orders, ended or not', () => {
  const desk = new TestDesk();
  const request = { guards: { ...guards, ordersPerMinute: 2 } };
  for (const text of ['buy 1 yes 0.51', 'buy 2 yes 0.51']) desk.risk.release(desk.place(K, text));
  desk.nowMs += 59_999;
  expect(denialsOf(desk, 'buy 1 yes 0.51', request)).toEqual(['ORDER_RATE']);
  desk.nowMs += 1;
  expect(denialsOf(desk, 'buy 1 yes 0.51', request)).toEqual([]);
});

test('open orders use up their own shard’s cash and no other’s', () => {
  const desk = new TestDesk();
  for (const [id, shard] of [
    [K, 3],
    ['kalshi:B', 3],
    ['kalshi:C', 0],
  ] as const)
    desk.list(id, { shard });
  desk.place('kalshi:C', 'buy 100 yes 0.50');
  expect(denialsOf(desk, 'buy 100 yes 0.50', { shardCash: units(60) })).toEqual([]);
  desk.place('kalshi:B', 'buy 100 yes 0.50');
  expect(denialsOf(desk, 'buy 100 yes 0.50', { shardCash: units(60) })).toEqual(['INSUFFICIENT_SHARD_CASH']);
});

test('a category and a strategy each add up across markets and venues, and let go when nothing is staked', () => {
  const desk = new TestDesk();
  const limits = { ...defaultLimits, categoryLoss: 10_000, strategyLoss: 10_000 };
  const by = (strategy: string) => ({ limits, forecast: { strategy, atMs: NOW_MS } });
  desk.list(K, { category: 'sports' });
  desk.list('polymarket:B', { category: 'sports' });
  const other = desk.place('polymarket:B', 'buy 120 yes 0.50');
  desk.risk.attribute('polymarket:B', 'trend');

  expect(denialsOf(desk, 'buy 80 yes 0.50', by('trend'))).toEqual([]);
  expect(denialsOf(desk, 'buy 81 yes 0.50', by('trend'))).toEqual(['CATEGORY_LOSS', 'STRATEGY_LOSS']);
  expect(denialsOf(desk, 'buy 81 yes 0.50', by('another'))).toEqual(['CATEGORY_LOSS']);
  desk.risk.release(other);
  expect(denialsOf(desk, 'buy 200 yes 0.50', by('trend'))).toEqual([]);
});

test('an order that reduces passes the loss halts, the pauses and the rate, but not the collar', () => {
  const desk = new TestDesk();
  desk.fill(K, 'buy 100 yes 0.51');
  const watch = watchEquity(startLossWatch(units(10_000), NOW_MS), units(8_000), NOW_MS);
  const request = {
    breaches: lossBreaches(watch, defaultLimits, units(10_000)),
    paused: { markets: [K], strategies: [] },
    guards: { ...guards, ordersPerMinute: 0 },
  };
  expect(denialsOf(desk, 'buy 1 yes 0.51', request)).toEqual([
    'MARKET_PAUSED',
    'ORDER_RATE',
    'DAILY_LOSS',
    'DRAWDOWN',
  ]);
  expect(denialsOf(desk, 'sell 100 yes 0.49', request)).toEqual([]);
  expect(denialsOf(desk, 'sell 100 yes 0.01', request)).toEqual(['PRICE_COLLAR']);
});

describe('one stray quote', () => {
  const level = (price: number, size: number) => [units(price), units(size)];
  test.each([
    ['a low bid, when the others have gone', [level(0.02, 500)], [level(0.51, 500)], 0.49],
    ['a tiny high bid in a wide book', [level(0.89, 1), level(0.3, 500)], [level(0.9, 500)], 0.49],
    ['a tiny low ask in a wide book', [level(0.05, 500)], [level(0.06, 1), level(0.7, 500)], 0.49],
    ['a lone high bid, with nothing offered', [level(0.8, 50)], [], 0.49],
    ['a low ask for a part of the position', [level(0.02, 500)], [level(0.05, 50), level(0.6, 50)], 0.49],
    ['no stray: a thin book that is tight', [level(0.2, 5)], [level(0.21, 5)], 0.2],
    ['no stray: the market has really fallen', [level(0.05, 500)], [level(0.06, 500)], 0.05],
    ['no stray: a wide book that is all below the mark', [level(0.05, 500)], [level(0.3, 500)], 0.3],
  ])('%s', (_name, bids, asks, mark) => {
    const desk = new TestDesk();
    desk.fill(K, 'buy 900 yes 0.51');
    desk.apply({ kind: 'snapshot', marketId: K, bids, asks, sampled: false });
    expect(desk.risk.position(K, 'yes')!.mark).toBe(units(mark));
  });
});
