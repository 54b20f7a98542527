import { describe, expect, test } from 'vitest';
import { bootstrapMean, repeatableDraws } from './bootstrap.ts';
import { scorecardOf } from './scorecard.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const alone = (index) => ({ market: `m${index}`, event: `e${index}` });

describe('a scorecard', () => {
  test('gives the figures worked out by hand, with a payout between 0 and 1', () => {
    const card = scorecardOf([
      { market: 'a', event: 'x', probability: 0.8, mid: 0.6, payout: 1, closingMid: 0.7 },
      { market: 'a', event: 'x', probability: 0.4, mid: 0.5, payout: 1, closingMid: 0.7 },
      { market: 'b', event: 'y', probability: 0.85, mid: 0.3, payout: 0.5 },
    ]);
    expect(card).toMatchObject({ forecasts: 3, markets: 2, events: 2 });
    expect(card.brier.strategy).toBeCloseTo((0.04 + 0.36 + 0.1225) / 3, 12);
    expect(card.brier.market).toBeCloseTo((0.16 + 0.25 + 0.04) / 3, 12);
    expect(card.brier.gain.value).toBeCloseTo(card.brier.market - card.brier.strategy, 12);
    expect(card.brier.gain.interval).toBeNull();
    expect(card.log.strategy).toBeCloseTo(-Math.log(0.8 * 0.4 * Math.sqrt(0.85 * 0.15)) / 3, 12);
    expect(card.closingLineValue).toEqual({ value: expect.closeTo((0.1 - 0.2) / 2, 12), interval: null });
    expect(card.calibration.strategy).toEqual([
      { count: 1, forecast: 0.4, outcome: 1 },
      { count: 2, forecast: expect.closeTo(0.825, 12), outcome: 0.75 },
    ]);
  });

  test('of nothing has no figures', () => {
    expect(scorecardOf([])).toMatchObject({
      brier: null,
      closingLineValue: null,
      verdict: { edge: false, sentence: 'No evidence of edge: no forecast has settled.' },
    });
  });

  const knowing = (index) => ({ probability: index % 2 ? 0.9 : 0.1, mid: 0.5, payout: index % 2 });
  test.each([
    ['foresight', times(20, (n) => ({ ...alone(n), ...knowing(n) })), /^Evidence of edge/],
    ['foresight in 19 events', times(19, (n) => ({ ...alone(n), ...knowing(n) })), /19 events are too few/],
    [
      'foresight in many markets of one event',
      times(500, (n) => ({ market: `m${n}`, event: 'e', ...knowing(n) })),
      /1 event is too few/,
    ],
    [
      'copying the price',
      times(99, (n) => ({ ...alone(n), ...knowing(n), probability: 0.5 })),
      /did not beat/,
    ],
    ['being wrong', times(99, (n) => ({ ...alone(n), ...knowing(n), payout: 1 - (n % 2) })), /were worse/],
    [
      'the same run, with each favourite listed as ten markets',
      times(400, (n) => ({ ...alone(n), event: `E${n % 40}`, probability: 1, mid: 0.97, payout: 1 })),
      /did not beat/,
    ],
    [
      'a run of favourites with no upset yet',
      times(40, (n) => ({ ...alone(n), probability: 1, mid: 0.97, payout: 1 })),
      /did not beat/,
    ],
  ])('judges %s', (_name, forecasts, sentence) => {
    const { verdict } = scorecardOf(forecasts);
    expect(verdict.sentence).toMatch(sentence);
    expect(verdict.edge).toBe(verdict.sentence.startsWith('Evidence'));
  });

  test('seldom finds an edge in noise around a price that is right', () => {
    const draw = repeatableDraws();
    const noise = (index) => {
      const mid = 0.1 + 0.8 * draw();
      return { ...alone(index), mid, probability: mid + 0.02 * (draw() - 0.5), payout: Number(draw() < mid) };
    };
    const found = times(100, () => scorecardOf(times(30, noise))).filter(({ verdict }) => verdict.edge);
    expect(found.length).toBeLessThanOrEqual(5);
  });
});

test('a bootstrapped interval is as wide as the standard error says, in any order of events', () => {
  const events = times(400, (index) => [index % 2, 1]);
  const { value, interval } = bootstrapMean(events);
  expect(value).toBe(0.5);
  expect(interval).toEqual([expect.closeTo(0.5 - 1.96 * 0.025, 2), expect.closeTo(0.5 + 1.96 * 0.025, 2)]);
  expect(bootstrapMean(events.toReversed())).toEqual({ value, interval });
});
