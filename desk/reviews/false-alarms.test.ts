import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Evidence, FALSE_ALARM_RATE } from '#core/reviews/evidence.ts';
import { judge } from '#core/reviews/judge.ts';
import { repeatableDraws } from '#strategies/scoring/bootstrap.ts';
import { brierGainOf } from './leans.ts';
import { againstTheMarket } from './measures.ts';

const CAREERS = 2_000;
const LOOKS = [50, 200, 1_000];

interface World {
  readonly mids: readonly [low: number, high: number];
  /** How far the forecast stands from the price, to either side. */
  readonly distance: number;
  /** The share of that distance which is true. At a half, the forecast and the price are equally good. */
  readonly truth: number;
}

function gainIn({ mids: [low, high], distance, truth }: World, draw: () => number): number {
  const mid = low + draw() * (high - low);
  const away = mid < distance || draw() < 0.5 ? distance : -distance;
  return brierGainOf({ mid, probability: mid + away, payout: draw() < mid + truth * away ? 1 : 0 });
}

/** The events after which a review of each event first says "worse", and a one-sided t-test at 2.5% would. */
function career(world: World, draw: () => number) {
  const evidence = new Evidence(againstTheMarket.standard, againstTheMarket.range[1]);
  let [ours, plain, sum, squares] = [Infinity, Infinity, 0, 0];
  for (let events = 1; events <= LOOKS.at(-1)! && ours === Infinity; events++) {
    const gain = gainIn(world, draw);
    evidence.add(gain);
    sum += gain;
    squares += gain ** 2;
    if (events < againstTheMarket.eventsMin) continue;
    if (evidence.refutes) ours = events;
    const spread = Math.sqrt(((squares - sum ** 2 / events) * events) / (events - 1));
    if (sum < -1.96 * spread) plain = Math.min(plain, events);
  }
  return { ours, plain };
}

function simulate(world: World) {
  const draw = repeatableDraws();
  const careers = Array.from({ length: CAREERS }, () => career(world, draw));
  const share = (by: 'ours' | 'plain', events: number) =>
    careers.filter((each) => each[by] <= events).length / CAREERS;
  return { flagged: LOOKS.map((events) => share('ours', events)), plain: share('plain', LOOKS.at(-1)!) };
}

const manual = readFileSync(new URL('../../docs/reviews.md', import.meta.url), 'utf8').replaceAll(/ +/g, ' ');
const rowOf = (name: string, shares: number[]) =>
  `| ${[name, ...shares.map((each) => `${(each * 100).toFixed(1)}%`)].join(' | ')} |`;
const even = [0.3, 0.7] as const;

test.each<[string, World]>([
  ['As good as the market, 10¢ from it', { mids: even, distance: 0.1, truth: 0.5 }],
  ['As good as the market, 30¢ from it', { mids: even, distance: 0.3, truth: 0.5 }],
  ['As good as the market, 5¢ above long shots', { mids: [0.01, 0.04], distance: 0.05, truth: 0.5 }],
])('a review after every event rarely faults a forecaster that is: %s', (name, world) => {
  const { flagged, plain } = simulate(world);
  expect(flagged.at(-1)).toBeLessThanOrEqual(FALSE_ALARM_RATE);
  expect(plain).toBeGreaterThan(4 * FALSE_ALARM_RATE);
  expect.soft(manual.includes(rowOf(name, [...flagged, plain])), rowOf(name, [...flagged, plain])).toBe(true);
});

test.each<[string, World, number]>([
  ['Noise, 5¢ from a right price', { mids: even, distance: 0.05, truth: 0 }, 0],
  ['Noise, 10¢ from a right price', { mids: even, distance: 0.1, truth: 0 }, 0.5],
  ['Noise, 20¢ from a right price', { mids: even, distance: 0.2, truth: 0 }, 0.99],
  ['Noise, 30¢ from a right price', { mids: even, distance: 0.3, truth: 0 }, 0.99],
  ['10¢ from the price, the wrong way', { mids: even, distance: 0.1, truth: -1 }, 0.99],
])('reviews find a forecaster that is worse: %s', (name, world, powerMin) => {
  const { flagged } = simulate(world);
  expect(flagged.at(-1)).toBeGreaterThan(powerMin);
  expect.soft(manual.includes(rowOf(name, flagged)), rowOf(name, flagged)).toBe(true);
});

test('the simulated look gives the verdict that a review does', () => {
  const draw = repeatableDraws();
  const verdicts = Array.from({ length: 100 }, () => {
    const gains = Array.from({ length: 100 }, () => gainIn({ mids: even, distance: 0.3, truth: 0 }, draw));
    const evidence = new Evidence(0, 1);
    for (const gain of gains) evidence.add(gain);
    const observations = gains.map((value, index) => ({ event: `${index}`, item: `${index}`, value }));
    expect(judge(observations, againstTheMarket).verdict === 'worse').toBe(evidence.refutes);
    return evidence.refutes;
  });
  expect(new Set(verdicts).size).toBe(2);
});
