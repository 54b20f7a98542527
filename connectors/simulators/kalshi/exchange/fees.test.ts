import { expect, test } from 'vitest';
import { decimal, decimalText } from '../../common/decimal.ts';
import { chargeFor } from './fees.ts';

function charge(count, price, { isTaker = true, type = 'quadratic', multiplier = '1', owed = 0n } = {}) {
  return chargeFor(
    { type, multiplier: decimal(multiplier) },
    { count: decimal(count), price: decimal(price), isTaker },
    owed,
  );
}

test.each([
  ['100', '0.01', {}, '0.0693'],
  ['100', '0.05', {}, '0.3325'],
  ['100', '0.10', {}, '0.63'],
  ['100', '0.25', {}, '1.3125'],
  ['100', '0.45', {}, '1.7325'],
  ['100', '0.50', {}, '1.75'],
  ['1', '0.50', {}, '0.0175'],
  ['1', '0.055', {}, '0.0037'],
  ['15', '0.74', {}, '0.2021'],
  ['10', '0.27', { multiplier: '0.5' }, '0.069'],
  ['28.32', '0.033', {}, '0.06334'],
  ['100', '0.50', { isTaker: false }, '0'],
  ['100', '0.50', { isTaker: false, type: 'quadratic_with_maker_fees' }, '0.4375'],
  ['100', '0.50', { isTaker: false, type: 'quadratic_with_combo_maker_fees' }, '0.875'],
])('%s contracts at %s %j cost %s', (count, price, terms, fee) => {
  expect(decimalText(charge(count, price, terms).fee)).toBe(fee);
});

test("an order's rounding comes back in whole steps", () => {
  const first = charge('1', '0.055');
  expect(first.roundingOwed).toBe(61n);
  expect(charge('1', '0.055', { owed: first.roundingOwed })).toEqual({
    fee: decimal('0.0036'),
    roundingOwed: 22n,
  });
});

test('a rebate never makes a fee negative', () => {
  expect(charge('0.01', '0.055', { isTaker: false, owed: 90n })).toEqual({ fee: 50n, roundingOwed: 140n });
});
