import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Portfolio } from '#risk/portfolio/portfolio.ts';
import { attribute, type Entry } from './realised.ts';

const ONE = 1e6;

function journal(trades: any[], payout: number): Entry[] {
  const portfolio = new Portfolio();
  const entries = trades.map(({ strategy, ...fill }) => ({
    month: '2026-01',
    strategy,
    postings: portfolio.fill('kalshi', { marketId: 'kalshi:A', outcome: 'yes', side: 'buy', fee: 0, ...fill })
      .postings,
  }));
  return [
    ...entries,
    { month: '2026-02', strategy: null, postings: portfolio.settle('kalshi', 'kalshi:A', payout).postings },
  ];
}

test('a shared position pays its strategies by what each put in, and one that has left has no part', () => {
  const trades = [
    { strategy: 'gone', size: 10 * ONE, price: 200_000 },
    { strategy: 'big', size: 10 * ONE, price: 300_000, side: 'sell' },
    { strategy: 'big', size: 30 * ONE, price: 500_000 },
    { strategy: 'small', size: 10 * ONE, price: 500_000 },
  ];
  expect(
    attribute(journal(trades, ONE)).map(({ month, strategy, profit }) => [month, strategy, profit / ONE]),
  ).toEqual([
    ['2026-02', 'big', 15],
    ['2026-02', 'small', 5],
    ['2026-01', 'gone', 1],
  ]);
});

test('the rows add up to the ledger, to the millionth', async () => {
  const trade = fc.record({
    strategy: fc.constantFrom('one', 'other', null),
    outcome: fc.constantFrom('yes', 'no'),
    side: fc.constantFrom('buy', 'sell'),
    size: fc.integer({ min: 1, max: 99 * ONE }),
    price: fc.integer({ min: 1, max: ONE - 1 }),
    fee: fc.nat(ONE),
  });
  const property = fc.property(fc.array(trade), fc.nat(ONE), (trades, payout) => {
    const entries = journal(trades, payout);
    const booked = entries
      .flatMap(({ postings }) => postings)
      .filter(({ account }) => ['realised', 'fees'].includes(account));
    expect(attribute(entries).reduce((sum, { profit }) => sum + profit, 0)).toBe(
      booked.reduce((sum, { amount }) => sum - amount, 0),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
