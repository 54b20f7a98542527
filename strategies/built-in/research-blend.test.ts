import { expect, test } from 'vitest';
import { answerOf, depthAt, MINUTE, NOW, signalWith } from '../strategy.fixtures.ts';
import { builtInStrategies } from './index.ts';

const price = (signals, mid = 50) =>
  answerOf(builtInStrategies.get('research-blend'), {
    signals: signals.map(signalWith),
    depth: depthAt(mid - 1, mid + 1),
  });

test.each([
  ['fresh news for YES', [{}], 50, 0.6106],
  ['fresh news for NO', [{ direction: 'no' }], 50, 0.3894],
  ['news of half the strength', [{ strength: 0.5 }], 50, 0.556],
  ['news one half-life old', [{ atMs: NOW - 60 * MINUTE }], 50, 0.556],
  ['a move one half-life old', [{ kind: 'price', atMs: NOW - 10 * MINUTE }], 50, 0.556],
  ['news that the price has partly taken in', [{}], 55, 0.6106],
  ['news that the price has overshot', [{}], 70, 0.7],
  ['news that the price has moved against', [{}], 40, 0.5111],
  ['two halves that agree', [{ strength: 0.5 }, { strength: 0.5 }], 50, 0.6106],
  ['many that agree', [{}, {}, {}], 50, 0.6106],
  ['two that disagree', [{}, { direction: 'no' }], 50, 0.5],
  [
    'a move and its reversal',
    [
      { kind: 'price', atMs: NOW - 1 },
      { kind: 'price', direction: 'no' },
    ],
    50,
    0.3894,
  ],
])('%s', (_name, signals, mid, probability) => {
  expect(price(signals, mid).probability).toBeCloseTo(probability, 4);
});

test.each([
  ['no signal', []],
  ['a signal with no direction', [{ direction: 'none' }]],
  ['a signal raised without a mid', [{ mid: undefined }]],
  ['news over three hours old', [{ atMs: NOW - 181 * MINUTE }]],
])('%s gives no opinion', (_name, signals) => {
  expect(price(signals)).toBeUndefined();
});

test('it names the strongest signal on the side that it takes', () => {
  const forecast = price([
    { id: 'against', direction: 'no', strength: 0.7 },
    { id: 'main', strength: 0.6, summary: 'The main news.' },
    { id: 'minor', strength: 0.4 },
  ]);
  expect(forecast.signalId).toBe('main');
  expect(forecast.reason).toBe("YES looks worth 53.4¢ against the market's 50¢. The main news.");
});
