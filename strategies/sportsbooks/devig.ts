export const devigMethods = ['multiplicative', 'power', 'shin'] as const;
export type DevigMethod = (typeof devigMethods)[number];

const HALVINGS = 60;
/** Fair odds such as 1.5 and 3 can sum to a hair under one in floating point. */
const ROUNDING = 1e-12;

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** The probabilities at the share, from 0 to 1, at which they sum to one. Their sum falls as the share rises. */
function solve(probabilitiesAt: (share: number) => number[]): number[] {
  let [low, high] = [0, 1];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (sumOf(probabilitiesAt(middle)) > 1) low = middle;
    else high = middle;
  }
  return probabilitiesAt(low);
}

const methods: Record<DevigMethod, (implied: readonly number[], total: number) => number[]> = {
  multiplicative: (implied, total) => implied.map((q) => q / total),
  power: (implied) => solve((share) => implied.map((q) => q ** (1 / (1 - share)))),
  // Shin's (√(z² + 4(1 − z)q²/B) − z) / 2(1 − z), rearranged so that nothing cancels as z nears one.
  shin: (implied, total) =>
    solve((z) =>
      implied.map((q) => {
        const weight = (q * q) / total;
        return (2 * weight) / (Math.sqrt(z * z + 4 * (1 - z) * weight) + z);
      }),
    ),
};

/**
 * Takes a bookmaker's margin out of the decimal odds of all outcomes of one market, the draw included.
 * Undefined for odds of 1 or less, and for odds that imply less than certainty, as when an outcome is missing.
 */
export function devig(odds: readonly number[], method: DevigMethod): number[] | undefined {
  if (odds.length < 2 || !odds.every((each) => Number.isFinite(each) && each > 1)) return undefined;
  const implied = odds.map((each) => 1 / each);
  const total = sumOf(implied);
  return total < 1 - ROUNDING ? undefined : methods[method](implied, total);
}
