import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { candlesOf, depthAt, inputWith, MINUTE, NOW, signalWith } from '../strategy.fixtures.ts';

test('a strategy sees dollars and contracts', () => {
  const input = inputWith({
    depth: depthAt(46, 49, 120.5),
    candles: candlesOf([47]),
    signals: [signalWith()],
    position: { yes: 12.5 * ONE, no: 0 },
  });
  expect(input.market).toMatchObject({ id: 'kalshi:TEST', venue: 'kalshi', takerFeeRate: 0.07 });
  expect(input.book).toMatchObject({ bid: 0.46, ask: 0.49, mid: 0.475 });
  expect(input.book.asks[1]).toEqual({ price: 0.5, size: 120.5 });
  expect(input.candles).toEqual([
    { startMs: NOW, open: 0.47, high: 0.47, low: 0.47, close: 0.47, volume: 10 },
  ]);
  expect(input.signals[0].mid).toBe(0.5);
  expect(input.position).toEqual({ yes: 12.5, no: 0 });
});

test('a one-sided book has no mid', () => {
  const { book } = inputWith({ depth: { ...depthAt(46, 49), asks: [] } });
  expect([book.bid, book.ask, book.mid]).toEqual([0.46, undefined, undefined]);
});

test('history comes oldest first, and stops at now', () => {
  const input = inputWith({
    nowMs: NOW - MINUTE,
    candles: candlesOf([10, 20, 30]).toReversed(),
    signals: [0, 1, 2].map((age) => signalWith({ id: `${age} old`, atMs: NOW - age * MINUTE })),
  });
  expect(input.candles.map(({ close }) => close)).toEqual([0.1, 0.2]);
  expect(input.signals.map(({ id }) => id)).toEqual(['2 old', '1 old']);
});

test('one strategy cannot change what the next one sees', () => {
  const isFrozen = (value) =>
    typeof value !== 'object' || (Object.isFrozen(value) && Object.values(value).every(isFrozen));
  expect(isFrozen(inputWith({ candles: candlesOf([47]), signals: [signalWith()] }))).toBe(true);
});
