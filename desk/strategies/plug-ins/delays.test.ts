import { expect, test } from 'vitest';
import { Delays } from './delays.ts';

function firstTooSlow(tookMs: number, everyMs: number): number {
  const delays = new Delays();
  return Array.from({ length: 1_000 }, (_, index) => delays.exceedWith(tookMs, index * everyMs)).indexOf(
    true,
  );
}

test('slow prices add up when they come close together, and prompt ones never do', () => {
  expect(firstTooSlow(900, 900)).toBe(37);
  expect(firstTooSlow(4_900, 4_900)).toBe(6);
  expect(firstTooSlow(900, 10_000)).toBe(-1);
  expect(firstTooSlow(100, 100)).toBe(-1);
});
