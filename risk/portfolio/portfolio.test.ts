import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatCash, formatSize, ONE } from '#base/money/index.ts';
import { fillOf, termsOf, TestDesk, units } from '../desk.fixtures.ts';
import { Portfolio } from './portfolio.ts';

const K = 'kalshi:A';
const P = 'polymarket:A';
const lines = ({ postings }) => Object.fromEntries(postings.map((p) => [p.account, formatCash(p.amount)]));
const held = (desk) =>
  desk.risk.positions().map((p) => `${formatSize(p.size)} ${p.outcome} for ${formatCash(p.cost)}`);

describe('fills', () => {
  // prettier-ignore
  test.each([
    [K, ['buy 10 yes 0.40', 'buy 10 yes 0.60'], ['20 yes for 10.00'], '-10.00'],
    [K, ['buy 10 yes 0.40', 'buy 10 yes 0.60', 'sell 5 yes 0.70'], ['15 yes for 7.50'], '-6.50'],
    [K, ['buy 1 yes 0.48', 'buy 1 no 0.48'], [], '0.04'],
    [K, ['buy 10 yes 0.40', 'buy 25 no 0.50'], ['15 no for 7.50'], '-6.50'],
    [K, ['buy 10 yes 0.40', 'sell 25 yes 0.30'], ['15 no for 10.50'], '-11.50'],
    [K, ['buy 10 yes 0.40', 'sell 5 no 0.30'], ['15 yes for 7.50'], '-7.50'],
    [P, ['buy 1 yes 0.48', 'buy 1 no 0.48'], ['1 yes for 0.48', '1 no for 0.48'], '-0.96'],
    [P, ['buy 10 no 0.40', 'sell 10 no 0.35'], [], '-0.50'],
    [P, ['buy 0.000003 yes 0.50'], ['0.000003 yes for 0.000002'], '-0.000002'],
  ])('%s: %j leaves %j', (marketId, fills, positions, cash) => {
    const desk = new TestDesk(0);
    for (const text of fills) desk.fill(marketId, text);
    expect(held(desk)).toEqual(positions);
    expect(formatCash(desk.risk.cash())).toBe(cash);
  });

  test('a fill that turns a position round shares its fee between the two', () => {
    const desk = new TestDesk();
    desk.fill(K, 'buy 10 yes 0.40', { fee: units(0.2) });
    const booking = desk.fill(K, 'buy 40 no 0.50', { fee: units(0.8) });
    expect(lines(booking)).toEqual({
      'cash:kalshi': '-10.80',
      fees: '0.80',
      'position:kalshi:A:yes': '-4.00',
      realised: '-1.00',
      'position:kalshi:A:no': '15.00',
    });
    expect(booking.closings).toMatchObject([{ proceeds: units(5), fees: units(0.4), profit: units(0.6) }]);
    expect(booking.positions).toMatchObject([
      { outcome: 'yes', size: 0, cost: 0, fees: 0 },
      { outcome: 'no', size: units(30), fees: units(0.6), mark: units(0.49), markStale: false },
    ]);
  });

  test('a sale of more than is held is booked on Polymarket, and flagged', () => {
    const desk = new TestDesk();
    desk.fill(P, 'buy 10 yes 0.40');
    const booking = desk.fill(P, 'sell 30 yes 0.50');
    expect(booking.oversold).toBe(units(20));
    expect(lines(booking)).toMatchObject({
      'cash:polymarket': '15.00',
      unexplained: '-10.00',
      realised: '-1.00',
    });
    expect(held(desk)).toEqual([]);
  });

  test.each(['buy 0 yes 0.50', 'buy -1 yes 0.50', 'buy 1 yes 1.01'])(
    '%s throws and books nothing',
    (text) => {
      const desk = new TestDesk(0);
      expect(() => desk.fill(K, text)).toThrow('impossible size or price');
      expect([desk.risk.cash(), held(desk)]).toEqual([0, []]);
    },
  );
});

describe('settlement', () => {
  test.each([
    [1, ['10.00', '0.00'], ['5.90', '-15.00']],
    [0, ['0.00', '30.00'], ['-4.10', '15.00']],
    [0.597, ['5.97', '12.09'], ['1.87', '-2.91']],
  ])('at %d', (payout, proceeds, profits) => {
    const desk = new TestDesk();
    desk.fill(P, 'buy 10 yes 0.40', { fee: units(0.1) });
    desk.fill(P, 'buy 30 no 0.50');
    const { closings } = desk.risk.settle(desk.listing(P).market, units(payout));
    expect(closings.map((closing) => formatCash(closing.proceeds))).toEqual(proceeds);
    expect(closings.map((closing) => formatCash(closing.profit))).toEqual(profits);
    expect([desk.risk.exposure(), desk.risk.equity()]).toEqual([0, desk.risk.cash()]);
    expect(desk.risk.settle(desk.listing(P).market, units(payout)).postings).toEqual([]);
  });

  test.each([-1, ONE + 1, NaN])('a payout of %d millionths throws', (payout) => {
    expect(() => new Portfolio().settle('kalshi', K, payout)).toThrow('not from 0 to 1');
  });
});

describe('marks', () => {
  // prettier-ignore
  test.each([
    ['yes', 'a new quote', (desk) => desk.quote(K, 0.6, 0.7), 0.6, false],
    ['no', 'a new quote', (desk) => desk.quote(K, 0.6, 0.7), 0.3, false],
    ['yes', 'no asks', (desk) => desk.quote(K, 0.99), 0.99, false],
    ['no', 'no asks, with YES bid at 0.99', (desk) => desk.quote(K, 0.99), 0, false],
    ['yes', 'a crossed book', (desk) => desk.quote(K, 0.7, 0.6), 0.49, true],
    ['yes', 'a gap', (desk) => desk.apply({ kind: 'gap', marketId: K, reason: 'lost' }), 0.49, true],
    ['yes', 'a pause', (desk) => desk.apply({ kind: 'status', marketId: K, status: 'paused' }), 0.49, true],
  ])('%s after %s', (outcome, _, change, mark, markStale) => {
    const desk = new TestDesk();
    desk.fill(K, `buy 100 ${outcome} 0.51`);
    expect(change(desk)).toMatchObject([{ mark: units(mark), markStale }]);
    expect(desk.risk.equity()).toBe(units(10_000 - 51) + 100 * units(mark));
    expect(change(desk)).toEqual([]);
  });

  test('a position that never had a bid is marked at its price until one comes', () => {
    const desk = new TestDesk();
    desk.list(K);
    desk.quote(K, undefined, 0.3);
    expect(desk.fill(K, 'buy 10 yes 0.30').positions).toMatchObject([{ mark: units(0.3), markStale: true }]);
    expect(desk.quote(K, 0.2, 0.3)).toMatchObject([{ mark: units(0.2), markStale: false }]);
  });
});

test('any fills balance, agree with the positions, and leave nothing once settled', async () => {
  const anyFill = fc.record({
    side: fc.constantFrom('buy', 'sell'),
    outcome: fc.constantFrom('yes', 'no'),
    size: fc.oneof(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 900 * ONE })),
    price: fc.integer({ min: 1, max: ONE - 1 }),
    fee: fc.nat(ONE),
  });
  const anyVenue = fc.constantFrom('kalshi', 'polymarket');
  const property = fc.property(anyVenue, fc.array(anyFill), fc.nat(ONE), (venue, fills, payout) => {
    const marketId = `${venue}:A`;
    const portfolio = new Portfolio();
    const ledger = new Map();
    const balance = (account) => ledger.get(account) ?? 0;
    let profit = 0;
    let oversold = 0;
    const post = ({ postings, closings = [] }) => {
      expect(postings.reduce((sum, { amount }) => sum + amount, 0)).toBe(0);
      for (const { account, amount } of postings) ledger.set(account, balance(account) + amount);
      for (const closing of closings) profit += closing.profit;
      expect(balance(`cash:${venue}`)).toBe(portfolio.cash(venue));
      for (const outcome of ['yes', 'no']) {
        expect(balance(`position:${marketId}:${outcome}`)).toBe(
          portfolio.holding(marketId)[outcome]?.cost ?? 0,
        );
      }
    };
    post({ postings: portfolio.moveCash(venue, units(1_000), 'capital') });
    for (const fill of fills) {
      const booking = portfolio.fill(venue, fillOf(termsOf(marketId, 'buy 1 yes 0.5'), fill));
      post(booking);
      oversold += booking.oversold;
      if (venue === 'kalshi') expect(portfolio.positions().length).toBeLessThan(2);
    }
    post(portfolio.settle(venue, marketId, payout));
    expect([portfolio.positions(), portfolio.equity]).toEqual([[], portfolio.cash()]);
    if (oversold === 0) expect(portfolio.cash() - units(1_000)).toBe(profit);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
