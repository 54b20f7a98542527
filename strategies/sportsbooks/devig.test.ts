import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { devig, devigMethods } from './devig.ts';

// From the tests of the Python packages penaltyblog and shin (both MIT), at the precision that each reaches.
test.each([
  ['multiplicative', [2.7, 2.3, 4.4], [0.35873804, 0.42112726, 0.2201347], 1e-7],
  ['power', [2.7, 2.3, 4.4], [0.3591708, 0.4237291, 0.2171001], 1e-5],
  ['shin', [2.7, 2.3, 4.4], [0.3593461, 0.4232517, 0.2174022], 2e-5],
  ['shin', [2.6, 2.4, 4.3], [0.3729941, 0.4047794, 0.2222265], 1e-6],
  ['shin', [1.5, 2.74], [0.6508516, 0.3491484], 1e-6],
  // The second and third again, solved to convergence.
  ['power', [2.7, 2.3, 4.4], [0.3591711, 0.4237308, 0.2170981], 1e-7],
  ['shin', [2.7, 2.3, 4.4], [0.3593439, 0.4232438, 0.2174122], 1e-7],
] as const)('%s on %j gives the reference values', (method, odds, expected, tolerance) => {
  const fair = devig(odds, method)!;
  expected.forEach((value, index) => expect(Math.abs(fair[index] - value)).toBeLessThan(tolerance));
});

test.each(devigMethods)(
  '%s gives probabilities that sum to one, in the order of the odds',
  async (method) => {
    const allOdds = fc
      .array(fc.double({ min: 1.001, max: 30, noNaN: true }), { minLength: 2, maxLength: 6 })
      .filter((odds) => odds.reduce((sum, each) => sum + 1 / each, 0) >= 1);
    await fc.assert(
      fc.property(allOdds, (odds) => {
        const fair = devig(
          odds.toSorted((a, b) => a - b),
          method,
        )!;
        expect(fair.reduce((sum, each) => sum + each)).toBeCloseTo(1, 9);
        expect(fair.every((each, index) => each >= 0 && each <= (fair[index - 1] ?? 1) + 1e-12)).toBe(true);
      }),
      { seed: 5, numRuns: 200 },
    );
  },
);

test.each(devigMethods)('%s leaves fair odds alone, and refuses impossible ones', (method) => {
  expect(devig([1.5, 3], method)![0]).toBeCloseTo(2 / 3, 9);
  for (const odds of [[], [1.5], [1, 9], [0.5, 2], [-110, -110], [NaN, 1.5], [Infinity, 1.5], [2.7, 2.3]])
    expect(devig(odds, method), String(odds)).toBeUndefined();
});
