import { expect, test } from 'vitest';
import { edgeOf } from './payoff.ts';

const fees = { formula: 'kalshi', takerRate: '0.07', makerRate: '0', cashStep: '0.0001' } as const;
const buy = { side: 'buy', outcome: 'yes', price: '0.5', size: '100' } as const;
const NOW = '2026-01-01T00:00:00Z';

test('the edge is after the fee, and the yearly return is on all that is paid', () => {
  const { perContract, yearlyReturn } = edgeOf(buy, 0.6, { fees, closeAt: '2026-03-15T00:00:00Z' }, NOW);
  expect(perContract).toBeCloseTo(0.0825, 9);
  expect(yearlyReturn).toBeCloseTo((0.0825 / 0.5175) * 5, 9);
});

test('a sale gains what the price is above the forecast, and locks nothing', () => {
  const { perContract, yearlyReturn } = edgeOf({ ...buy, side: 'sell' }, 0.4, { fees, closeAt: NOW }, NOW);
  expect([perContract.toFixed(4), yearlyReturn]).toEqual(['0.0825', undefined]);
});
