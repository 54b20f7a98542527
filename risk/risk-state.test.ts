import { expect, test } from 'vitest';
import { fillOf, NOW_MS, termsOf, TestDesk } from './desk.fixtures.ts';
import { RiskState } from './index.ts';

const A = 'kalshi:A';

test('settling releases every reservation in the market but an unknown order', () => {
  const desk = new TestDesk();
  desk.fill(A, 'buy 100 yes 0.50');
  const released = [desk.place(A, 'sell 100 yes 0.90'), desk.place(A, 'buy 900 yes 0.50')];
  desk.risk.setUnknown(desk.place(A, 'buy 10 yes 0.50'), true);
  expect(desk.risk.settle(desk.listing(A).market, 0).releasedOrderIds).toEqual(released);
  expect(desk.exposure(A).desk).toBe('5.00');
});

test('a fill larger than its order is booked, and ends the reservation', () => {
  const desk = new TestDesk();
  desk.fill(A, 'buy 2000 yes 0.50', { orderId: desk.place(A, 'buy 10 yes 0.50') });
  expect([desk.exposure(A).market, desk.risk.freeCash('kalshi')]).toEqual([
    '1000.00',
    desk.risk.cash('kalshi'),
  ]);
});

test("a caller's mistakes throw and change nothing", () => {
  const desk = new TestDesk();
  const orderId = desk.place(A, 'buy 10 yes 0.50');
  const terms = termsOf(A, 'buy 10 yes 0.50');
  const other = desk.listing('kalshi:B');
  expect(() => desk.place(A, 'sell 10 yes 0.50')).toThrow('was denied');
  expect(() => desk.risk.reserve(orderId, desk.listing(A).market, terms, desk.judge(terms), NOW_MS)).toThrow(
    'already reserved',
  );
  expect(() => desk.risk.fill(fillOf(terms), other)).toThrow('came with kalshi:B');
  expect(() => desk.judge(terms, { listing: other })).toThrow('came with kalshi:B');
  expect(desk.exposure(A).desk).toBe('5.00');
});

test('restoring names a market whose terms are missing', () => {
  const { positions } = new TestDesk().fill(A, 'buy 1 yes 0.50');
  expect(() => new RiskState({ cash: {}, positions, orders: [], markets: [] })).toThrow('terms of kalshi:A');
});
