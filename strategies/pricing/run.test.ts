import { expect, test } from 'vitest';
import { inputWith, signalWith } from '../strategy.fixtures.ts';
import { defineStrategy } from '../strategy.ts';
import { runStrategy } from './run.ts';

const run = (price) =>
  runStrategy(defineStrategy({ name: 'mine', price }), inputWith({ signals: [signalWith()] }));

test.each([0, 0.7, 1])('a probability of %d is a forecast', (probability) => {
  const forecast = { probability, reason: 'An example.', signalId: 's1' };
  expect(run(() => ({ ...forecast, extra: 1 }))).toEqual({ kind: 'forecast', forecast });
});

test.each([undefined, null])('%s is no opinion', (answer) => {
  expect(run(() => answer)).toEqual({ kind: 'no_opinion' });
});

test.each([
  [{ probability: NaN, reason: 'r' }, 'the probability NaN'],
  [{ probability: 70, reason: 'r' }, 'the probability 70'],
  [{ probability: -0.01, reason: 'r' }, 'the probability -0.01'],
  [{ probability: '0.7', reason: 'r' }, 'the probability "0.7"'],
  [{ reason: 'r' }, 'the probability undefined'],
  [{ probability: 0.7 }, 'no reason'],
  [{ probability: 0.7, reason: ' \n' }, 'no reason'],
  [{ probability: 0.7, reason: 'r', signalId: 'other' }, 'the signal "other"'],
  [0.7, 'returned 0.7'],
])('the answer %j is an error that names the cause', (answer, cause) => {
  expect(run(() => answer)).toEqual({
    kind: 'error',
    code: 'bad_answer',
    message: expect.stringContaining(cause),
  });
});

test('an async strategy is an error, and its rejection is not left unhandled', () => {
  expect(run(() => Promise.reject(new Error('late'))).message).toContain('cannot be async');
});

test.each([
  [new TypeError('no such thing'), 'TypeError: no such thing'],
  [Object.create(null), 'a value that cannot be shown'],
])('a throw is an error that names the market and the strategy', (thrown, shown) => {
  const result = run(() => {
    throw thrown;
  });
  const message = `Pricing kalshi:TEST, the strategy "mine" threw ${shown}`;
  expect(result).toEqual({ kind: 'error', code: 'threw', message });
});

test('a reason is cut to one line that a database can store', () => {
  const { reason } = run(() => ({ probability: 0.5, reason: `a\0\nbc${'🎲'.repeat(400)}` })).forecast;
  expect(reason).toMatch(/^a bc🎲/);
  expect(reason).toHaveLength(500);
  expect(reason.isWellFormed()).toBe(true);
});
