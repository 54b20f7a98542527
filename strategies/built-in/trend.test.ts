import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runStrategy } from '../pricing/run.ts';
import { answerOf, candlesOf, depthAt, flat, inputWith, signalWith } from '../strategy.fixtures.ts';
import { builtInStrategies } from './index.ts';

const ramp = (from, step, minutes) =>
  Array.from({ length: minutes }, (_, index) => from + step * (index + 1));

function price(closes, candles = candlesOf(closes)) {
  const depth = depthAt(closes.at(-1) - 0.5, closes.at(-1) + 0.5);
  return answerOf(builtInStrategies.get('trend'), { candles, depth });
}

test.each([
  ['rising', 30, 1, 0.5399],
  ['falling', 70, -1, 0.4601],
])('a price %s fast is expected to go at most four cents further', (word, from, step, probability) => {
  const forecast = price([...flat(from, 40), ...ramp(from, step, 20)]);
  expect(forecast.probability).toBeCloseTo(probability, 4);
  expect(forecast.reason).toContain(word);
});

test.each([
  ['a flat price', flat(50, 60)],
  ['one tick', [...flat(50, 55), ...flat(51, 5)]],
  ['under half an hour of history', ramp(30, 1, 29)],
  ['a choppy rise', ramp(30, 0.3, 60).map((cents, index) => cents + (index % 2) * 4)],
])('%s gives no opinion', (_name, closes) => {
  expect(price(closes)).toBeUndefined();
});

test('minutes without a candle count as unchanged', () => {
  const closes = [...flat(40, 40), ...ramp(40, 1, 6).flatMap((cents) => flat(cents, 3))];
  const sparse = candlesOf(closes).filter((_, index) => closes[index] !== closes[index - 1]);
  expect(price(closes)).toBeDefined();
  expect(price(closes, sparse)).toEqual(price(closes));
});

test('no history makes a built-in fail or stray over 12 cents from the market', async () => {
  const cents = fc.integer({ min: 2, max: 98 });
  const signal = fc.record({
    direction: fc.constantFrom('yes', 'no'),
    mid: fc.integer({ min: 0, max: 1_000_000 }),
  });
  const property = fc.property(
    fc.array(cents, { size: 'large' }),
    cents,
    fc.array(signal),
    (closes, mid, found) => {
      const depth = depthAt(mid - 1, mid + 1);
      const input = inputWith({ candles: candlesOf(closes), depth, signals: found.map(signalWith) });
      for (const strategy of builtInStrategies.values()) {
        const result = runStrategy(strategy, input);
        expect(result.kind).not.toBe('error');
        expect(Math.abs((result.forecast?.probability ?? mid / 100) - mid / 100)).toBeLessThan(0.12);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
