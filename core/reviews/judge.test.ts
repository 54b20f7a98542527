import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intervalOf, meanOf } from './evidence.ts';
import { judge, judgeContest } from './judge.ts';
import type { Scale } from './measure.ts';

const scale: Scale = { range: [-1, 1], better: 'higher', standard: 0, eventNoun: 'event', eventsMin: 20 };
const observed = (count: number, value: number, eventOf = (index: number) => index) =>
  Array.from({ length: count }, (_, index) => ({ event: `${eventOf(index)}`, item: `${index}`, value }));

test.each([
  [0, -1, 'too_early'],
  [19, -1, 'too_early'],
  [20, -1, 'worse'],
  [20, 1, 'better'],
  [20, -0.01, 'unclear'],
  [5_000, 0, 'unclear'],
  [5_000, -0.01, 'worse'],
])('%i events at %f are %s', (count, value, verdict) => {
  expect(judge(observed(count, value), scale)).toMatchObject({ events: count, verdict });
});

test('a thousand bad markets of three events count as three', () => {
  const judgement = judge(
    observed(1_000, -0.5, (index) => index % 3),
    scale,
  );
  expect(judgement).toEqual({ value: -0.5, interval: null, events: 3, verdict: 'too_early' });
});

test('where lower is better, a high mean is worse', () => {
  const failures: Scale = { ...scale, range: [0, 1], better: 'lower', standard: 0.2 };
  expect(judge(observed(20, 1), failures).verdict).toBe('worse');
  expect(judge(observed(40, 0), failures).verdict).toBe('better');
});

test('an interval holds the mean, stays in range, and does not depend on order', async () => {
  const values = fc.array(
    fc.integer({ min: -100, max: 100 }).map((each) => each / 100),
    { minLength: 1, size: 'large' },
  );
  await fc.assert(
    fc.property(values, (all) => {
      const [low, high] = intervalOf(all, [-1, 1]);
      expect([-1, low, meanOf(all), high, 1]).toEqual(
        [-1, low, meanOf(all), high, 1].toSorted((a, b) => a - b),
      );
      expect(intervalOf(all.toReversed(), [-1, 1])[0]).toBeCloseTo(low, 6);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a successor gains nothing by leaving out what the incumbent got wrong', () => {
  const incumbent = [...observed(100, -0.9).slice(30), ...observed(30, 0.1)];
  expect(judgeContest(incumbent, observed(30, 0.1), scale)).toMatchObject({
    events: 30,
    value: 0,
    verdict: 'unclear',
  });
  expect(judgeContest(incumbent, [], scale)).toMatchObject({
    events: 0,
    successor: null,
    verdict: 'too_early',
  });
  expect(judgeContest(incumbent, observed(100, 0.1), scale).verdict).toBe('better');
  expect(judgeContest(observed(100, 0.1), incumbent, scale).verdict).toBe('worse');
});
