import { expect, test } from 'vitest';
import { HOUR_MS, termsOf, TestDesk, units } from '../desk.fixtures.ts';

const A = 'kalshi:A';
const recent = (desk) => desk.risk.unapprovedRisk(A, desk.nowMs).event;

test('many small orders in one event add up to the threshold', () => {
  const desk = new TestDesk();
  for (const id of [A, 'polymarket:A']) desk.list(id, { eventId: 'final' });
  for (let count = 0; count < 3; count++) desk.place('polymarket:A', 'buy 100 yes 0.50');
  expect(desk.judge(termsOf(A, 'buy 100 yes 0.50'))).toMatchObject({
    status: 'accepted',
    unapprovedRisk: units(50),
  });
  expect(desk.judge(termsOf(A, 'buy 100.01 yes 0.50'))).toMatchObject({
    status: 'awaiting_approval',
    unapprovedRisk: 0,
    approvalReasons: [
      { code: 'EVENT_NEW_RISK', newRisk: units(50.005), recentRisk: units(150), limit: units(200) },
    ],
  });
});

test('the desk has a threshold of its own, which does not hold up an exit', () => {
  const desk = new TestDesk();
  desk.fill(A, 'buy 10 yes 0.50');
  for (let index = 0; index < 5; index++) desk.place(`kalshi:${index}`, 'buy 400 yes 0.50');
  expect(desk.risk.unapprovedRisk(A, desk.nowMs).desk).toBe(units(1_000));
  expect(desk.codes(A, 'buy 0.01 yes 0.50')).toEqual(['DESK_NEW_RISK']);
  expect(desk.codes(A, 'buy 401 yes 0.50')).toEqual(['EVENT_NEW_RISK', 'DESK_NEW_RISK']);
  expect(desk.codes(A, 'sell 10 yes 0.50', { bankroll: units(5_000) })).toEqual([]);
});

test('each order counts for exactly 24 hours, and selling gives nothing back', () => {
  const desk = new TestDesk();
  desk.fill(A, 'buy 100 yes 0.50', { orderId: desk.place(A, 'buy 100 yes 0.50') });
  desk.fill(A, 'sell 100 yes 0.50');
  desk.nowMs += HOUR_MS;
  desk.place(A, 'buy 60 yes 0.50');
  const after = (ms) => ((desk.nowMs += ms), recent(desk));
  expect([23 * HOUR_MS - 1, 1, HOUR_MS - 1, 1].map(after)).toEqual([80, 30, 30, 0].map(units));
});

test('an ended order gives back its unfilled part, and a late fill takes it again', () => {
  const desk = new TestDesk();
  const orderId = desk.place(A, 'buy 400 yes 0.50');
  desk.fill(A, 'buy 100 yes 0.50', { orderId });
  expect(recent(desk)).toBe(units(200));
  desk.risk.release(orderId);
  desk.risk.release(orderId);
  expect(recent(desk)).toBe(units(50));
  desk.fill(A, 'buy 100 yes 0.50', { orderId });
  expect([recent(desk), desk.exposure(A).market]).toEqual([units(100), '100.00']);
});

test('a pending order reserves its risk, and its second verdict leaves that out', () => {
  const desk = new TestDesk();
  const orderId = desk.place(A, 'buy 1000 yes 0.50');
  expect(desk.codes(A, 'buy 1000 yes 0.50', { approved: true })).toEqual(['MARKET_LOSS']);
  desk.risk.release(orderId);
  const terms = termsOf(A, 'buy 1000 yes 0.50');
  const verdict = desk.judge(terms, { approved: true });
  desk.risk.reserve(orderId, desk.listing(A).market, terms, verdict, desk.nowMs);
  expect([verdict.status, desk.exposure(A).market, recent(desk)]).toEqual(['accepted', '500.00', 0]);
});

test('a pending order does not let the opposite bet through without a person', () => {
  const desk = new TestDesk();
  desk.place(A, 'buy 900 yes 0.50');
  expect(desk.codes(A, 'buy 900 no 0.50')).toEqual(['EVENT_NEW_RISK']);
});
