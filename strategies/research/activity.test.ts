import { expect, test } from 'vitest';
import { candlesOf, flat, MINUTE, NOW } from '../strategy.fixtures.ts';
import { signalFromCandles } from './activity.ts';

const signalIn = (candles, earlier = []) => signalFromCandles({ candles, earlier, nowMs: NOW });

/** Asks once a minute, as the candles arrive. */
function signalsOver(candles, { remember = true } = {}) {
  const signals = [];
  for (const [index, { startMs }] of candles.entries()) {
    const earlier = remember ? signals : [];
    const signal = signalFromCandles({ candles: candles.slice(0, index + 1), earlier, nowMs: startMs });
    if (signal) signals.push(signal);
  }
  return signals;
}

test('a jump in a quiet market is a signal', () => {
  expect(signalIn(candlesOf([...flat(50, 30), 44]))).toEqual({
    key: `price:no:${NOW}`,
    kind: 'price',
    direction: 'no',
    strength: expect.closeTo(0.48),
    summary: 'YES fell from 50¢ to 44¢ within 1 min, where 0¢ is usual.',
    mid: 440_000,
    atMs: NOW,
  });
});

test.each([
  ['four cents', [...flat(50, 30), 54], 'yes'],
  ['under four cents', [...flat(50, 30), 53.9], undefined],
  ['six cents where five is usual', [...flat(50, 30).map((c, i) => c + (i % 2) * 5), 49], undefined],
  ['a jump four minutes ago', [...flat(50, 30), ...flat(60, 5)], 'yes'],
  ['a jump five minutes ago', [...flat(50, 30), ...flat(60, 6)], undefined],
  ['a sharp return to where it was', [...flat(50, 30), 46, 42, 38, 50], 'yes'],
  ['a jump after three minutes of history', [50, 50, 50, 60], 'yes'],
  ['a jump after two', [50, 50, 60], undefined],
  ['no candles', [], undefined],
])('%s', (_name, closes, direction) => {
  expect(signalIn(candlesOf(closes))?.direction).toBe(direction);
});

test('a jump after hours without a candle is a signal, and old candles alone are not', () => {
  const candles = candlesOf([...flat(50, 300), 60]);
  expect(signalIn([candles[0], candles.at(-1)]).direction).toBe('yes');
  expect(signalFromCandles({ candles, earlier: [], nowMs: NOW + 60 * MINUTE })).toBeUndefined();
});

test('one move with heavy volume gives one signal, under one key', () => {
  const candles = candlesOf([...flat(50, 30), ...flat(60, 30)], (index) => (index === 30 ? 5_000 : 10));
  expect(signalsOver(candles).map(({ kind }) => kind)).toEqual(['price']);
  const keys = signalsOver(candles, { remember: false }).map(({ key }) => key);
  expect(keys).toEqual(Array(5).fill(`price:yes:${candles[30].startMs}`));
});

test('a further move is a signal after three minutes, measured from the last one', () => {
  const [first, second, ...rest] = signalsOver(candlesOf([...flat(50, 30), 60, ...flat(66, 20)]));
  expect(second.atMs - first.atMs).toBe(3 * MINUTE);
  expect(second.summary).toContain('from 60¢ to 66¢');
  expect(rest).toEqual([]);
});

test('a news signal holds nothing back', () => {
  const news = { kind: 'news', mid: 600_000, atMs: NOW };
  expect(signalIn(candlesOf([...flat(50, 30), 60]), [news]).kind).toBe('price');
});

test.each([
  [10, 2_000, 50, 'none'],
  [10, 2_000, 52, 'yes'],
  [0, 1_000, 48, 'no'],
  [0, 999, 50, undefined],
  [500, 2_000, 50, undefined],
])('after %d contracts a minute, %d at %d¢ point to %s', (usual, burst, close, direction) => {
  const signal = signalIn(candlesOf([...flat(50, 30), close], (index) => (index === 30 ? burst : usual)));
  expect([signal?.kind, signal?.direction]).toEqual([direction && 'volume', direction]);
});

test('one burst of volume gives one signal', () => {
  const candles = candlesOf(flat(50, 60), (index) => (index >= 30 && index < 34 ? 3_000 : 10));
  expect(signalsOver(candles).map(({ summary }) => summary)).toEqual([
    '3,040 contracts traded within 5 min, where 50 is usual.',
  ]);
});
