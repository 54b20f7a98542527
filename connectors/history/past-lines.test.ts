import { expect, test } from 'vitest';
import { CENT } from '#base/money/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { endingLines, pieceLines } from './past-lines.ts';

const span = { fromMs: 60_000, toMs: 180_000 };
const marketOn = (venue) => marketWithDefaults(`${venue}:A`, venue, { grid: uniformGrid(CENT) });
const candle = (endMs, close = 500_000) => ({
  endMs,
  open: close,
  high: close,
  low: close,
  close,
  volume: 0,
});
const parsed = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a piece holds the periods that ended in it, once each and in order', () => {
  const candles = [180_000, 60_000, 120_000, 120_000, 240_000].map((endMs) => candle(endMs));
  expect(parsed(pieceLines(marketOn('polymarket'), span, candles, undefined))).toMatchObject([
    { kind: 'trade', at: '1970-01-01T00:02:00.000Z', size: '0' },
    { kind: 'trade', at: '1970-01-01T00:03:00.000Z', size: '0' },
  ]);
});

test.each([
  ['polymarket', 500_000, [['0.49', '100']], [['0.51', '100']]],
  ['polymarket', 505_000, [['0.49', '100']], [['0.52', '100']]],
  ['polymarket', 5_000, [], [['0.02', '100']]],
  ['polymarket', 995_000, [['0.98', '100']], []],
  ['kalshi', 500_000, [], []],
])('with a spread of 0.02 assumed, a %s price of %i is quoted %j, %j', (venue, price, bids, asks) => {
  const lines = parsed(pieceLines(marketOn(venue), span, [candle(120_000, price)], 2 * CENT));
  expect(lines.at(-1)).toMatchObject({ kind: 'snapshot', bids, asks });
});

test.each([
  [180_000, 'settled'],
  [180_001, 'end'],
])('with a result at %i, the span closes with %s', (atMs, kind) => {
  const entry = { market: marketOn('kalshi'), status: 'settled', result: { payout: 0, atMs } };
  expect(parsed(endingLines(entry, span))).toMatchObject([{ kind }]);
});
