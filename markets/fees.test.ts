import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CENT, formatCash, ONE, parseDecimal } from '#base/money/index.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { feeFor, grossOf, standardFees } from './fees.ts';

const fill = (size, price, side = 'buy', liquidity = 'taker') => ({
  side,
  liquidity,
  size: parseDecimal(size),
  price: parseDecimal(price),
});
const direct = standardFees.kalshi;
const throughBroker = { ...direct, cashStep: CENT };
const halfRate = { ...direct, takerRate: 35_000 };

describe('Kalshi', () => {
  test.each([
    ['100', '0.01', '0.07', '0.0693'],
    ['100', '0.05', '0.34', '0.3325'],
    ['100', '0.10', '0.63', '0.63'],
    ['100', '0.25', '1.32', '1.3125'],
    ['100', '0.45', '1.74', '1.7325'],
    ['100', '0.50', '1.75', '1.75'],
    ['1', '0.50', '0.02', '0.0175'],
    ['1', '0.055', '0.005', '0.0037'],
  ])('taking %s at %s costs %s through a broker and %s directly', (size, price, brokerFee, directFee) => {
    expect(formatCash(feeFor(throughBroker, fill(size, price)))).toBe(brokerFee);
    expect(formatCash(feeFor(direct, fill(size, price)))).toBe(directFee);
  });

  test.each([
    [
      'a maker where makers pay',
      { ...direct, makerRate: 17_500 },
      fill('100', '0.50', 'buy', 'maker'),
      '0.4375',
    ],
    ['a maker elsewhere', direct, fill('100', '0.50', 'buy', 'maker'), '0.00'],
    ['a fee that needs rounding', direct, fill('15', '0.74'), '0.2021'],
    ['a series at half the rate', halfRate, fill('10', '0.27'), '0.069'],
    ['a fraction bought below a cent', direct, fill('28.32', '0.033'), '0.06334'],
    ['the same fraction sold', direct, fill('28.32', '0.033', 'sell'), '0.06336'],
    ['the fee before cash is rounded', { ...direct, cashStep: 1 }, fill('1', '0.055'), '0.003639'],
  ])('%s', (_, schedule, execution, fee) => {
    expect(formatCash(feeFor(schedule, execution))).toBe(fee);
  });

  test('an empty fill costs zero, not minus zero', () => {
    expect(feeFor(direct, fill('0', '0.50'))).toBe(0);
  });
});

describe('Polymarket', () => {
  const schedule = standardFees.polymarket;
  test.each([
    ['a taker', schedule, fill('100', '0.50'), '1.25'],
    ['a seller', schedule, fill('100', '0.20', 'sell'), '0.80'],
    ['a maker', schedule, fill('100', '0.50', 'buy', 'maker'), '0.00'],
    ['the sixth decimal is dropped', schedule, fill('1', '0.123'), '0.00539'],
    ['a second power', { ...schedule, takerRate: 250_000, exponent: 2 }, fill('100', '0.50'), '1.5625'],
  ])('%s', (_, fees, execution, fee) => {
    expect(formatCash(feeFor(fees, execution))).toBe(fee);
  });
});

test('gross cash is rounded against us', () => {
  expect([grossOf(fill('0.000001', '0.5')), grossOf(fill('0.000001', '0.5', 'sell'))]).toEqual([1, 0]);
});

test('a fee is within one rounding step of its formula, on the side that the venue rounds to', async () => {
  const executions = fc.record({
    side: fc.constantFrom('buy', 'sell'),
    price: fc.integer({ min: 1, max: 9_999 }).map((ticks) => ticks * 100),
    size: fc.integer({ min: 1, max: 1e8 }).map((hundredths) => hundredths * CENT),
    liquidity: fc.constant('taker'),
  });
  await fc.assert(
    fc.property(executions, (execution) => {
      const base = execution.size * (execution.price / ONE) * (1 - execution.price / ONE);
      const kalshi = feeFor(direct, execution);
      expect(kalshi - 0.07 * base).toSatisfy((excess) => excess > -0.01 && excess < 100.01);
      expect((grossOf(execution) + (execution.side === 'buy' ? kalshi : -kalshi)) % 100 === 0).toBe(true);
      const polymarket = feeFor(standardFees.polymarket, execution);
      expect(0.05 * base - polymarket).toSatisfy((shortfall) => shortfall > -0.01 && shortfall < 10.01);
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

describeNeeding(['shared'], 'real fills', () => {
  const payload = (name) => JSON.parse(readFileSync(sharedPath('venues', name), 'utf8'));

  test("Polymarket's 21 fees on chain are exact", () => {
    const fills = payload('polymarket/payloads/chain/taker-fees.json');
    const fees = fills.map(({ side, price, fee_rate, maker_amount_filled, taker_amount_filled }) =>
      feeFor(
        { ...standardFees.polymarket, takerRate: parseDecimal(fee_rate) },
        {
          side: side.toLowerCase(),
          price: parseDecimal(price),
          size: Number(side === 'BUY' ? taker_amount_filled : maker_amount_filled),
          liquidity: 'taker',
        },
      ),
    );
    expect(fees).toHaveLength(21);
    expect(fees).toEqual(fills.map(({ fee }) => Number(fee)));
  });

  test("32 of Kalshi's 33 are exact, and the one charged under its earlier rounding is off by $0.0001", () => {
    const errors = payload('kalshi/payloads/prod/fills.json').fills.map((real) => {
      const schedule = real.ticker.startsWith('KXMLB') ? halfRate : direct;
      const price = real.book_side === 'bid' ? real.yes_price_dollars : real.no_price_dollars;
      return Math.abs(feeFor(schedule, fill(real.count_fp, price)) - parseDecimal(real.fee_cost));
    });
    expect(errors).toHaveLength(33);
    expect(errors.filter((error) => error !== 0)).toEqual([100]);
  });
});
