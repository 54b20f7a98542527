import { expect, test } from 'vitest';
import { answerOf, candlesOf, depthAt, flat, MINUTE, NOW, signalWith } from '../strategy.fixtures.ts';
import { meanReversion } from './mean-reversion.ts';

function price(closes, facts = {}, params = {}) {
  const depth = depthAt(closes.at(-1) - 0.5, closes.at(-1) + 0.5);
  return answerOf(meanReversion, { candles: candlesOf(closes), depth, ...facts }, params);
}

test.each([
  [56, 0.5312, 'risen'],
  [44, 0.4688, 'fallen'],
])('a jump from 50 to %i is expected to come half of the way back', (cents, probability, word) => {
  const forecast = price([...flat(50, 40), cents]);
  expect(forecast.probability).toBeCloseTo(probability, 3);
  expect(forecast.reason).toContain(word);
});

test('however far the jump, it leans no more than five cents', () => {
  expect(price([...flat(20, 40), 50]).probability).toBeCloseTo(0.4502, 4);
});

test.each([
  ['a flat price', flat(50, 40)],
  ['a jump of three cents', [...flat(50, 40), 53]],
  ['too little history', [...flat(50, 20), 60]],
  ['a swing of the usual size', flat(50, 41).map((cents, index) => cents + (index % 2 ? -6 : 6))],
])('%s gives no opinion', (_name, closes) => {
  expect(price(closes)).toBeUndefined();
});

test('news within its window explains a jump, and older news does not', () => {
  const closes = [...flat(50, 40), 60];
  expect(price(closes, { signals: [signalWith({ atMs: NOW - 29 * MINUTE })] })).toBeUndefined();
  expect(price(closes, { signals: [signalWith({ atMs: NOW - 31 * MINUTE })] })).toBeDefined();
});
