import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { delta, opening, snapshot, START_MS, subscribed } from './frames.fixtures.ts';
import { KalshiFrameMapper } from './socket-frames.ts';

function eventsOf(frames, useYesPrice = false) {
  const mapper = new KalshiFrameMapper({ useYesPrice });
  return frames.flatMap((frame) => mapper.map(frame, 1));
}
const frame = (type, msg) => ({ type, sid: 2, msg: { market_ticker: 'A', ...msg } });

test.each([
  ['NO prices', false, snapshot('A', [['0.4000', '10.00']], [['0.5500', '20.00']])],
  ['YES prices', true, snapshot('A', [['0.4000', '10.00']], [['0.4500', '20.00']])],
  ['whole cents', false, frame('orderbook_snapshot', { yes: [[40, 10]], no: [[55, 20]] })],
  [
    'whole contracts',
    false,
    frame('orderbook_snapshot', { yes_dollars: [['0.40', 10]], no_dollars: [['0.55', 20]] }),
  ],
])('a snapshot in %s becomes a YES book', (_, useYesPrice, message) => {
  expect(eventsOf([message], useYesPrice)).toEqual([
    {
      kind: 'snapshot',
      atMs: 1,
      marketId: 'kalshi:A',
      bids: [[400_000, 10e6]],
      asks: [[450_000, 20e6]],
      sampled: false,
    },
  ]);
});

test.each([
  [false, delta('A', 0, 'yes', '0.4000', '-2.50'), ['bid', 400_000, -2.5e6]],
  [true, delta('A', 0, 'yes', '0.4000', '-2.50'), ['bid', 400_000, -2.5e6]],
  [false, delta('A', 0, 'no', '0.5500', '3.00'), ['ask', 450_000, 3e6]],
  [true, delta('A', 0, 'no', '0.4500', '3.00'), ['ask', 450_000, 3e6]],
  [false, frame('orderbook_delta', { side: 'no', price: 55, delta: -3 }), ['ask', 450_000, -3e6]],
])('a delta is in YES terms (%#)', (useYesPrice, message, [side, price, size]) => {
  expect(eventsOf([message], useYesPrice)).toMatchObject([{ kind: 'delta', side, price, size }]);
});

test.each([
  [{ yes_price_dollars: '0.4500', count_fp: '2.00', taker_side: 'yes' }, 'ask'],
  [{ yes_price_dollars: '0.4500', count_fp: '2.00', taker_book_side: 'ask' }, 'bid'],
  [{ yes_price: 45, count: 2, taker_side: 'no' }, 'bid'],
  [{ yes_price: 45, count: 2, taker_side: 'no', is_block_trade: true }, undefined],
])('the trade %j met the %s', (msg, restingSide) => {
  expect(eventsOf([frame('trade', msg)])).toMatchObject([
    { kind: 'trade', price: 450_000, size: 2e6, restingSide },
  ]);
});

test.each([
  [frame('orderbook_delta', { side: 'yes', delta_fp: '1.00' }), 'price_dollars is missing'],
  [
    frame('orderbook_delta', { side: 'yes', price: 0.4, delta: 1 }),
    'price is 0.4, but should be whole cents',
  ],
  [delta('A', 0, 'yes', '40', '1.00'), 'should be a price from 0 to 1'],
  [delta('A', 0, 'bid', '0.40', '1.00'), 'side is "bid"'],
  [delta('A\u001b[2J', 0, 'yes', '0.40', '1.00'), 'printable characters'],
  [snapshot('A', [['0.40', '-1']], []), 'a size of 0 or more'],
  [snapshot('A', Array(10_001).fill(['0.40', '1']), []), 'more than 10000 levels'],
  [{ ...opening('A'), type: 'Orderbook_Snapshot' }, 'type is "Orderbook_Snapshot"'],
])('a malformed frame never becomes a default (%#)', (message, problem) => {
  expect(() => eventsOf([message])).toThrow(problem);
});

test('frames of other kinds have no events', () => {
  expect(eventsOf([subscribed, frame('ticker', {}), frame('invented_later', {}), 'text', null, []])).toEqual(
    [],
  );
});

test('in a whole subscription a jump of seq spoils every book, and acknowledgements use up numbers', () => {
  const frames = [
    opening('A', 1),
    { type: 'ok', sid: 1, seq: 2 },
    opening('B', 3),
    delta('A', 0, 'yes', '0.4', '1', 5),
  ];
  const kinds = (events) => events.map(({ kind, marketId }) => `${kind} ${marketId.at(-1)}`);
  expect(kinds(eventsOf([subscribed, ...frames]))).toEqual([
    'snapshot A',
    'snapshot B',
    'gap A',
    'gap B',
    'delta A',
  ]);
  expect(kinds(eventsOf(frames))).toEqual(['snapshot A', 'snapshot B', 'delta A']);
  expect(kinds(eventsOf([subscribed, opening('A'), subscribed, opening('A')]))).toEqual([
    'snapshot A',
    'snapshot A',
  ]);
});

test('a market that is followed pauses, changes its terms, and pays only once it is settled', () => {
  const life = [
    { event_type: 'deactivated' },
    { event_type: 'activated' },
    { event_type: 'close_date_updated', close_ts: START_MS / 1000 },
    { event_type: 'price_level_structure_updated', price_ranges: [{ start: '0', end: '1', step: '0.01' }] },
    { event_type: 'determined', result: 'scalar', settlement_value: '0.5970' },
    { event_type: 'settled' },
  ].map((msg) => frame('market_lifecycle_v2', msg));
  expect(eventsOf(life)).toEqual([]);
  expect(eventsOf([opening('A'), ...life]).slice(1)).toMatchObject([
    { status: 'paused' },
    { status: 'open' },
    { terms: { closeAtMs: START_MS } },
    { terms: { grid: [{ start: 0, end: 1e6, step: 10_000 }] } },
    { status: 'closed' },
    { kind: 'settled', payout: 597_000, source: 'official' },
  ]);
});

test('the quick parser and JSON.parse lead to the same events and the same failures', async () => {
  const text = JSON.stringify(delta('KXRAIN-26', 3, 'no', '0.5500', '-3.00'));
  const outcome = (written, parse) => {
    const mapper = new KalshiFrameMapper({ useYesPrice: false });
    try {
      const parsed = (parse ?? mapper.parse)(written);
      return [parsed.sid, parsed.seq, mapper.map(parsed, mapper.timeOf(parsed))];
    } catch (error) {
      return error.message;
    }
  };
  expect(outcome(text)[2]).toMatchObject([{ atMs: START_MS + 3000, price: 450_000 }]);
  const edits = fc.tuple(fc.nat(text.length), fc.nat(2), fc.constantFrom('', ...'"\\01-.,}e x'.split('')));
  await fc.assert(
    fc.property(edits, ([index, removed, inserted]) => {
      const edited = text.slice(0, index) + inserted + text.slice(index + removed);
      expect(outcome(edited)).toEqual(outcome(edited, JSON.parse));
    }),
    { seed: 1, numRuns: 3_000 },
  );
});

test.each([
  ['"price_dollars":"0.5500","delta_fp":"-3.00","side":"no","ts":"2026-09-01T12:00:03.25Z"', 3_250],
  [
    '"price":55,"price_dollars":"0.55","delta":7,"delta_fp":"7.5","side":"yes","ts":"2026-09-01T12:00:03Z"',
    3_000,
  ],
  [
    `"price_dollars":"0.55","delta_fp":"1.00","side":"no","ts":"2026-09-01T12:00:03Z","ts_ms":${START_MS + 9}`,
    9,
  ],
])('the short cut gives just what the long way does, or nothing (%#)', (fields, afterMs) => {
  const text = `{"type":"orderbook_delta","sid":1,"seq":20,"msg":{"market_ticker":"A1","market_id":"a-1",${fields}}}`;
  const mapper = new KalshiFrameMapper({ useYesPrice: false });
  for (const ticker of ['A1', 'A', 'A10']) mapper.map(opening(ticker), 0);
  expect(mapper.mapText(text, 0)).toMatchObject({ marketId: 'kalshi:A1', atMs: START_MS + afterMs });
  for (let index = 0; index <= text.length; index++) {
    for (const inserted of ['', ...'"\\019-._,}e '.split('')]) {
      for (const removed of [0, 1, 2]) {
        const edited = text.slice(0, index) + inserted + text.slice(index + removed);
        const quick = mapper.mapText(edited, 0);
        if (quick) expect([quick]).toEqual(mapper.map(JSON.parse(edited), mapper.timeOf(JSON.parse(edited))));
      }
    }
  }
});
