import { describe, expect, test } from 'vitest';
import { formatCash, formatRate, parseDecimal } from '#base/money/index.ts';
import { builtInStrategies } from '#strategies/built-in/index.ts';
import template from '../../templates/prediction-market-fund.json' with { type: 'json' };
import {
  dailyMarkets,
  DAY,
  feedOf,
  HOUR,
  inputsIn,
  isoAt,
  listed,
  MINUTE,
  msAt,
} from './backtest.fixtures.ts';
import { practiceEvents, quote, resultOf, saying, settled, START_MS, traded } from './backtest.fixtures.ts';
import { runBacktest } from './backtest.ts';
import { fund } from './fund.ts';
import { pageOf } from './report/page.ts';

const [A, B, TWIN] = ['kalshi:A', 'kalshi:B', 'polymarket:A'];
const secondsOf = (inputs) => inputs.map(({ now }) => (now - START_MS) / 1_000);
const dayOf = ({ market }) => Number(market.id.slice('kalshi:D'.length));

test("its terms are the fund's", () => {
  expect(parseDecimal(template.inputs[0]!.default)).toBe(fund.bankroll);
  expect(template.desk.sizing).toBeUndefined();
  const limits = Object.entries(fund.limits).map(([name, share]) => [name, formatRate(share)]);
  expect(Object.fromEntries(limits)).toMatchObject(template.desk.limits);
});

describe('trading', () => {
  const thin = { size: 400 };

  test('an order meets the next sample, pays its fee and is paid at settlement', async () => {
    const events = [
      quote(0, A, 0.48, 0.5, thin),
      quote(10, A, 0.48, 0.51, thin),
      settled(73 * DAY + 10, A, 1),
    ];
    const result = await resultOf(events, saying(0.7));
    // A quarter of the depth, and 0.07 × 100 × 0.51 × 0.49 in fees.
    expect(result.fills).toEqual([
      { at: isoAt(10), market: A, outcome: 'yes', side: 'buy', price: '0.51', size: '100', fee: '1.7493' },
    ]);
    expect(result).toMatchObject({ pnl: '47.2507', fees: '1.7493', drawdown: '4.7493', positions: [] });
    expect(result.lockedCapital).toEqual({
      ...{ peak: '52.7493', mean: '52.7493', return: expect.closeTo(47.2507 / 52.7493, 9) },
      yearlyReturn: expect.closeTo((47.2507 / 52.7493) * 5, 9),
    });
  });

  test('a price that is gone by the next sample fills nothing', async () => {
    const result = await resultOf([quote(0, A, 0.48, 0.5), quote(10, A, 0.7, 0.72)], saying(0.7));
    expect(result).toMatchObject({ orders: 1, fills: [], pnl: '0.00' });
  });

  test('an order past the approval threshold fills, and stays open at the bid', async () => {
    const result = await resultOf(
      [quote(0, A, 0.48, 0.5, { sampled: false }), traded(9, A, 0.5, 1)],
      saying(0.9),
    );
    const [{ at, size, fee }] = result.fills;
    expect([at, result.fills.length]).toEqual([isoAt(0.25), 1]);
    expect(size * 0.5).toBeGreaterThan(200);
    expect(result.pnl).toBe(formatCash(-20_000 * size - parseDecimal(fee)));
    expect(result.positions).toMatchObject([{ market: A, outcome: 'yes', size }]);
  });

  test('a holding is sold once a sale brings more than it is worth', async () => {
    const prices = [0.48, 0.48, 0.76, 0.76].map((bid, index) => quote(index, A, bid, bid + 0.02, thin));
    const { fills } = await resultOf(prices, saying(0.7));
    expect(fills.map(({ side, price, size }) => `${side} ${size} at ${price}`)).toEqual([
      'buy 100 at 0.50',
      'sell 100 at 0.76',
    ]);
  });

  test('a resting order is taken back when its forecast moves, and placed anew', async () => {
    const prices = [0.48, 0.48, 0.5, 0.5, 0.5, 0.45].map((bid, index) =>
      quote(index, A, bid, bid + 0.02, thin),
    );
    const result = await resultOf(
      prices,
      saying(({ book }) => book.mid + 0.1 + (book.mid > 0.5 ? 0.05 : 0)),
      { execution: 'rest' },
    );
    expect(result.fills.map(({ price, fee }) => [price, fee])).toEqual(
      result.fills.map(() => ['0.50', '0.00']),
    );
    expect(result.fills.length).toBeGreaterThan(0);
  });

  test("the gate holds an event to the fund's limit", async () => {
    const events = [1, 2, 3, 4, 5, 6].flatMap((n) => [
      listed(0, `kalshi:M${n}`, { eventId: 'one' }),
      ...[0, 1].map((second) => quote(second, `kalshi:M${n}`, 0.49, 0.5)),
    ]);
    const { lockedCapital, denials } = await resultOf(events, saying(0.9));
    expect(denials).toEqual({ EVENT_LOSS: 2 });
    expect(Number(lockedCapital.peak)).toBeLessThanOrEqual(1_000);
  });

  test("a day's loss stops that day, and a drawdown stops the rest", async () => {
    const events = [0, 1, 2, 3].flatMap((day) =>
      [0, 1, 2].flatMap((hour) => {
        const [id, at] = [`kalshi:${day}-${hour}`, day * DAY + hour * HOUR];
        return [quote(at, id, 0.48, 0.5), quote(at + 1, id, 0.48, 0.5), settled(at + 2, id, 0)];
      }),
    );
    const { fills, halts } = await resultOf(events, saying(0.9));
    expect(fills.map(({ market }) => market.slice(7))).toEqual(['0-0', '0-1', '1-0', '1-1', '2-0']);
    expect(halts.map(({ code }) => code)).toEqual(['DAILY_LOSS', 'DAILY_LOSS', 'DRAWDOWN']);
  });
});

describe('baskets', () => {
  const pairs = [{ kalshi: A, polymarket: TWIN, inverted: false }];
  const crossVenue = builtInStrategies.get('cross-venue');
  const quotes = (twinBidAt) => [
    ...[A, TWIN].map((id) => listed(0, id, { eventId: 'one' })),
    ...Array.from({ length: 20 }, (_, second) => [
      quote(second, A, 0.39, 0.4, { size: 400 }),
      quote(second, TWIN, twinBidAt(second), 0.51),
    ]).flat(),
  ];

  test.each([0, 1])('a hedged pair earns its gap when YES pays %d', async (payout) => {
    const events = [...quotes(() => 0.5), settled(30, A, payout), settled(30, TWIN, payout)];
    const result = await resultOf(events, crossVenue, { pairs });
    expect(result.fills.map(({ market, outcome, size }) => `${market} ${outcome} ${size}`)).toEqual([
      `${A} yes 100`,
      `${TWIN} no 100`,
    ]);
    expect(result).toMatchObject({ pnl: '7.07', baskets: { opened: 1, complete: 1 }, eventsTraded: 1 });
  });

  test("one whose markets settle at the recording's last moment has missed", async () => {
    const events = [
      quote(0, A, 0.39, 0.4),
      quote(0, TWIN, 0.5, 0.51),
      settled(30, A, 1),
      settled(30, TWIN, 1),
    ];
    const { baskets } = await resultOf(events, crossVenue, { pairs });
    expect(baskets).toMatchObject({ opened: 1, missed: 1, unfinished: 0 });
  });

  test('a leg whose hedge has gone is sold back, and not tried again at once', async () => {
    const result = await resultOf(
      quotes((second) => (second === 0 || second > 15 ? 0.5 : 0.39)),
      crossVenue,
      { pairs },
    );
    expect(result.fills.map(({ market, side }) => `${side} ${market}`)).toEqual([`buy ${A}`, `sell ${A}`]);
    expect(result).toMatchObject({
      baskets: { opened: 1, unwound: 1 },
      passes: { basket_failed: 1 },
      positions: [],
    });
  });
});

describe('what a strategy sees', () => {
  test('it is asked at the first quote, on a move of a cent, and hourly', async () => {
    const bids = [
      [0, 0.48],
      [10, 0.485],
      [20, 0.49],
      [30 * MINUTE, 0.49],
      [2 * HOUR, 0.49],
    ];
    const inputs = await inputsIn(bids.map(([second, bid]) => quote(second, A, bid, bid + 0.02)));
    expect(secondsOf(inputs)).toEqual([0, 20, 2 * HOUR]);
  });

  test('a whole moment is played before it is asked', async () => {
    const events = [...[A, B, TWIN].map((id) => listed(0, id, { eventId: 'one' }))];
    for (const [second, bid] of [
      [0, 0.2],
      [5, 0.3],
    ])
      events.push(...[A, B, TWIN].map((id) => quote(second, id, bid, 0.5)));
    const inputs = await inputsIn(events, { pairs: [{ kalshi: A, polymarket: TWIN, inverted: true }] });
    expect(inputs.findLast(({ market }) => market.id === A)).toMatchObject({
      related: [{ market: { id: B }, book: { bid: 0.3 } }],
      twin: { market: { id: TWIN }, book: { bid: 0.3 }, inverted: true, tradable: true },
    });
  });

  test('series and odds are its own, and only once they were known', async () => {
    const series = [
      { atMs: msAt(-5), name: 'rain', value: 1 },
      { atMs: msAt(5), name: 'rain', value: 2, marketId: A },
      { atMs: msAt(5), name: 'rain', value: 9, marketId: B },
      { atMs: msAt(10), name: 'wind', value: 3, eventId: A },
      { atMs: msAt(7), name: 'sportsbook', value: 0.6, marketId: A },
      { atMs: msAt(10.001), name: 'late', value: 4 },
    ];
    const inputs = await inputsIn([quote(0, A, 0.4, 0.5), quote(10, A, 0.5, 0.6), quote(20, A, 0.5, 0.6)], {
      series,
    });
    const values = (input) =>
      Object.entries(input.series).map(
        ([name, points]) => `${name} ${points.map(({ value }) => value).join()}`,
      );
    expect(inputs.map(values)).toEqual([['rain 1'], ['rain 1,2'], ['rain 1,2', 'wind 3']]);
    expect(inputs.map(({ sportsbook }) => sportsbook?.probability)).toEqual([undefined, 0.6, 0.6]);
  });

  test('it is asked again when the sportsbooks move by a cent, and old odds lapse', async () => {
    const series = [0.6, 0.605, 0.62].map((value, minute) => ({
      atMs: msAt(minute * MINUTE),
      name: 'sportsbook',
      value,
      marketId: A,
    }));
    const inputs = await inputsIn(
      [0, 2 * HOUR].map((second) => quote(second, A, 0.4, 0.5)),
      { series },
    );
    expect(secondsOf(inputs)).toEqual([0, 2 * MINUTE, 2 * HOUR]);
    expect(inputs.map(({ sportsbook }) => sportsbook?.probability)).toEqual([0.6, 0.62, undefined]);
  });

  test('a move in a twin that has only prices has it asked again', async () => {
    const events = [quote(0, A, 0.4, 0.42), traded(0, TWIN, 0.41), traded(9, TWIN, 0.5)];
    const inputs = await inputsIn(events, { pairs: [{ kalshi: A, polymarket: TWIN, inverted: false }] });
    expect(
      inputs.filter(({ market }) => market.id === A).map(({ twin }) => [twin.book.mid, twin.tradable]),
    ).toEqual([
      [0.41, false],
      [0.5, false],
    ]);
  });

  test('a series that it never saw is pointed out', async () => {
    const series = [{ atMs: START_MS, name: 'rain', value: 1, marketId: B }];
    const { warnings } = await resultOf([quote(0, A, 0.4, 0.5)], saying(0.5), { series });
    expect(warnings).toEqual([expect.stringContaining('never saw the series "rain"')]);
  });

  test('news and unusual moves raise signals', async () => {
    const item = { id: 'n', headline: 'Launch is a success', summary: '', source: 'Wire', marketIds: [A] };
    const calm = Array.from({ length: 10 }, (_, minute) => quote(minute * MINUTE, A, 0.48, 0.5));
    const inputs = await inputsIn([
      ...calm,
      { kind: 'news', atMs: msAt(70), item },
      quote(10 * MINUTE, A, 0.68, 0.7),
    ]);
    expect(secondsOf(inputs)).toEqual([0, 70, 10 * MINUTE]);
    expect(inputs[2].signals).toMatchObject([
      { kind: 'news', direction: 'yes' },
      { kind: 'price', direction: 'yes' },
    ]);
    expect(inputs[2].candles).toHaveLength(11);
  });
});

describe('scores', () => {
  test('prices without quotes are scored once each, and not traded', async () => {
    const events = [traded(0, A, 0.4), traded(5 * HOUR, B, 0.9), settled(5 * HOUR, B, 0), settled(DAY, A, 1)];
    const { scores, orders, assumptions } = await resultOf(events, saying(0.7));
    expect(orders).toBe(0);
    expect(scores).toMatchObject({ forecasts: 2, closingLineValue: null });
    expect(scores.brier).toMatchObject({
      strategy: expect.closeTo(0.29, 9),
      market: expect.closeTo(0.585, 9),
    });
    expect(assumptions).toContain('Prices without quotes are scored, not traded.');
  });

  test('the closing price is the last mid of a tight book', async () => {
    const events = [
      quote(0, A, 0.39, 0.41),
      quote(9, A, 0.59, 0.61),
      quote(19, A, 0.01, 0.99),
      settled(20, A, 1),
    ];
    const { scores } = await resultOf(
      events,
      saying(({ now }) => (now === START_MS ? 0.7 : undefined)),
    );
    expect(scores.closingLineValue.value).toBeCloseTo(0.2, 9);
  });

  test('a forecast from before the first price waits for it, and one for no such market is refused', async () => {
    const run = (marketId) =>
      runBacktest({
        feed: feedOf([traded(0, A, 0.4), settled(DAY, A, 1)]),
        model: { name: 'model.csv', rows: [{ atMs: msAt(-HOUR), marketId, probability: 0.5 }] },
      });
    expect((await run(A)).result.scores.brier).toMatchObject({ strategy: 0.25, market: 0.36 });
    await expect(run(B)).rejects.toThrow(
      `No forecast in model.csv is for a market that the recording prices then or later. The first is for ${B}`,
    );
  });

  test('a file of forecasts gives what the strategy behind it does', async () => {
    const events = dailyMarkets(5, (day) => day % 2);
    const rows = [0, 1, 2, 3, 4].map((day) => ({
      atMs: msAt(day * DAY),
      marketId: `kalshi:D${day}`,
      probability: 0.7,
    }));
    const early = { atMs: msAt(-DAY), marketId: 'kalshi:D0', probability: 0.1 };
    const { result } = await runBacktest({
      feed: feedOf(events),
      model: { name: 'model.csv', rows: [early, ...rows] },
    });
    const { fills, scores, pnl, from } = await resultOf(events, saying(0.7));
    expect(result).toMatchObject({
      fills,
      scores,
      pnl,
      from,
      warnings: [expect.stringMatching(/^1 of 6 forecasts are left out/)],
    });
    expect(fills).toHaveLength(5);
  });

  test.each([
    [
      'foresight',
      30,
      (input) => (dayOf(input) % 2 ? 0.9 : 0.1),
      /^Evidence of edge: over 30 events, the trades made/,
    ],
    [
      'foresight in a few events',
      6,
      (input) => (dayOf(input) % 2 ? 0.9 : 0.1),
      /^No evidence of edge: 6 events are too few/,
    ],
    ['a constant', 30, 0.7, /^No evidence of edge: over 30 events, the trades lost/],
    [
      'a lucky constant',
      31,
      (input) => (dayOf(input) % 10 === 0 ? 0.3 : 0.7),
      /^No evidence of edge: .* chance could explain/,
    ],
    ['the price itself', 30, ({ book }) => book.mid, /^No evidence of edge: .* Nothing was traded\.$/],
  ])('the verdict on %s', async (_name, days, probability, sentence) => {
    const { verdict } = await resultOf(
      dailyMarkets(days, (day) => day % 2),
      saying(probability),
    );
    expect(verdict.sentence).toMatch(sentence);
  });
});

describe('a sweep', () => {
  const constant = saying(({ params }) => params.p, { params: { p: { default: 0.5, min: 0, max: 1 } } });
  const sweep = { p: ['0.3', '0.7'] };

  test('trades each window with what did best before it, and never the first', async () => {
    const result = await resultOf(
      dailyMarkets(20, (day) => Number(day < 5)),
      constant,
      { sweep },
    );
    expect(result.windows.map(({ from, params }) => [from, params.p])).toEqual([
      [isoAt(4 * DAY), 0.7],
      [isoAt(8 * DAY), 0.7],
      [isoAt(12 * DAY), 0.3],
      [isoAt(16 * DAY), 0.3],
    ]);
    expect(result.fills.map(({ outcome }) => outcome[0]).join('')).toBe('yyyyyyyynnnnnnnn');
    expect(result).toMatchObject({
      from: isoAt(4 * DAY),
      scores: { events: 16 },
      strategy: { params: {} },
    });
  });

  test('chooses by Brier score where nothing can be traded', async () => {
    const events = Array.from({ length: 10 }, (_, day) => [
      traded(day * DAY, `kalshi:${day}`, 0.5),
      settled(day * DAY + HOUR, `kalshi:${day}`, 1),
    ]);
    const { windows } = await resultOf(events.flat(), constant, { sweep });
    expect(windows[0]).toMatchObject({ params: { p: 0.7 }, chosenBy: 'brier' });
  });

  test.each([
    ['has no parameter "q"', { sweep: { q: ['1'] } }],
    ['must be at most 1', { sweep: { p: ['0.5', '2'] } }],
    ['both fixed and swept', { sweep, params: { p: '0.5' } }],
    ['101 combinations, and the limit is 100', { sweep: { p: Array.from({ length: 101 }, () => '0') } }],
    ['too short', { sweep }],
  ])('is refused with: %s', async (message, plan) => {
    await expect(resultOf([quote(0, A, 0.4, 0.5)], constant, plan)).rejects.toThrow(message);
  });
});

test.each([
  ['throws', () => JSON.parse('{'), 'threw SyntaxError'],
  ['gives NaN', () => NaN, 'gave the probability NaN'],
  [
    'hangs',
    () => {
      for (;;);
    },
    'did not answer within 0.3 s',
  ],
])('a strategy that %s ends it, saying when and where', async (_name, probability, what) => {
  await expect(resultOf([quote(0, A, 0.4, 0.5)], saying(probability), { pricingMsMax: 300 })).rejects.toThrow(
    `The backtest stopped at ${isoAt(0)}. Pricing ${A}, the strategy "test" ${what}`,
  );
});

describe('on the practice markets', async () => {
  const events = await practiceEvents(3);
  const blend = builtInStrategies.get('research-blend');

  test('the same bytes come twice, however the events are batched', async () => {
    const [first, second] = await Promise.all(
      [7, 5_000].map((size) => runBacktest({ feed: feedOf(events, size), model: { strategy: blend } })),
    );
    expect(first.result.fills.length).toBeGreaterThan(5);
    expect(JSON.stringify(second.result)).toBe(JSON.stringify(first.result));
    expect(pageOf(second)).toBe(pageOf(first));
  });

  test.each([40, 77, 130])(
    'changing everything after minute %d changes nothing before it',
    async (minute) => {
      const cutMs = msAt(minute * MINUTE);
      const past = events.filter(({ atMs }) => atMs <= cutMs);
      const ids = [...new Set(past.flatMap(({ marketId }) => marketId ?? []))];
      const otherFuture = ids.flatMap((id) => [
        quote(minute * MINUTE + 0.001, id, 0.01, 0.02),
        settled(minute * MINUTE + 1, id, 0),
      ]);
      async function upToCut(all) {
        const inputs = [];
        const spy = {
          ...blend,
          price: (input) => (input.now <= cutMs && inputs.push(JSON.stringify(input)), blend.price(input)),
        };
        const { fills } = await resultOf(all, spy, { feed: feedOf(all, 500) });
        return { inputs, fills: fills.filter(({ at }) => Date.parse(at) <= cutMs) };
      }
      const original = await upToCut(events);
      expect(original.fills.length).toBeGreaterThan(0);
      expect(await upToCut([...past, ...otherFuture])).toEqual(original);
    },
  );
});
