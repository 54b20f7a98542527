import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CENT, formatPrice, formatSize } from '#base/money/index.ts';
import { grossOf, standardFees } from '#markets/fees.ts';
import { RiskState } from '#risk/index.ts';
import { MARKET_ID, Session, units } from './venue.fixtures.ts';

// The book opens with bids of 100 at 0.48 and 50 at 0.45, and asks of 100 at 0.50 and 50 at 0.53.

test.each([
  ['ioc buy 120 yes 0.53', ['accepted', 'taker 100@0.50', 'taker 20@0.53']],
  ['ioc sell 120 no 0.47', ['accepted', 'taker 100@0.50', 'taker 20@0.47']],
  ['ioc sell 120 yes 0.45', ['accepted', 'taker 100@0.48', 'taker 20@0.45']],
  ['ioc buy 120 no 0.55', ['accepted', 'taker 100@0.52', 'taker 20@0.55']],
  ['ioc buy 120 yes 0.529', ['accepted', 'taker 100@0.50', 'cancelled']],
  ['ioc buy 10 yes 0.499', ['accepted', 'cancelled']],
  ['fok buy 150 yes 0.53', ['accepted', 'taker 100@0.50', 'taker 50@0.53']],
  ['fok buy 150.01 yes 0.53', ['accepted', 'cancelled']],
  ['rest buy 120 yes 0.50', ['accepted', 'taker 100@0.50']],
  ['post-only buy 10 yes 0.499', ['accepted']],
  ['post-only buy 10 yes 0.50', ['rejected']],
  ['post-only buy 10 no 0.52', ['rejected']],
])('%s', (text, reports) => {
  expect(new Session().send('a', text)).toEqual(reports.map((report) => `a ${report}`));
});

test('an order meets the book as it stands after the latency', () => {
  const session = new Session();
  session.submit('a', 'ioc buy 120 yes 0.55');
  expect(session.wait(249)).toEqual([]);
  session.level('ask', '0@0.50');
  expect(session.wait(5_000)).toEqual(['a accepted', 'a taker 50@0.53', 'a cancelled']);
  expect(session.reports.map(({ atMs }) => atMs)).toEqual([250, 250, 250]);
});

test.each([
  [standardFees.kalshi, [1.75, 0.3488]],
  [standardFees.polymarket, [1.25, 0.2491]],
])('each fill is numbered and pays its own $formula fee', (fees, expected) => {
  const session = new Session({ terms: { fees } });
  session.send('a', 'ioc buy 120 yes 0.53');
  expect(session.fills).toMatchObject(
    expected.map((fee, index) => ({ sequence: index + 1, fee: units(fee) })),
  );
});

test.each([
  ['paused', (session) => session.feed({ kind: 'status', status: 'paused' }), 'the market is paused'],
  ['not listed', (session) => session.board.forget(MARKET_ID), 'the market is not listed'],
  ['in a gap', (session) => session.feed({ kind: 'gap', reason: 'lost' }), 'the order book is unknown: lost'],
  ['crossed', (session) => session.level('bid', '5@0.51'), 'the order book is crossed'],
])('nothing fills in a market that is %s', (_, change, reason) => {
  const session = new Session();
  change(session);
  session.send('a', 'ioc buy 10 yes 0.60');
  expect([session.fills, session.reports.at(-1).reason]).toEqual([[], reason]);
});

describe('depth that was taken', () => {
  const takeAll = (session, id) => session.send(id, 'ioc buy 999 yes 0.50').slice(1, -1);

  test('is gone for the next order, whichever outcome it names, and a killed order takes none', () => {
    const session = new Session();
    session.submit('a', 'fok buy 101 yes 0.50');
    session.submit('b', 'ioc buy 70 yes 0.50');
    session.send('c', 'ioc sell 70 no 0.50');
    expect(session.fills.map(({ orderId, size }) => `${orderId} ${formatSize(size)}`)).toEqual([
      'b 70',
      'c 30',
    ]);
  });

  test.each([
    ['stays gone while the level is unchanged', ['100'], []],
    ['leaves what is added', ['130'], ['b taker 30@0.50']],
    ['comes back as far as the level shrank and grew again', ['40', '100'], ['b taker 60@0.50']],
    ['comes back whole after the level emptied', ['0', '100'], ['b taker 100@0.50']],
  ])('%s', (_, sizes, reports) => {
    const session = new Session();
    takeAll(session, 'a');
    session.wait(3_600_000);
    for (const size of sizes) session.level('ask', `${size}@0.50`);
    expect(takeAll(session, 'b')).toEqual(reports);
  });

  test('is not brought back by a gap', () => {
    const session = new Session();
    takeAll(session, 'a');
    session.feed({ kind: 'gap', reason: 'lost' });
    session.book('', '100@0.50');
    expect(takeAll(session, 'b')).toEqual([]);
  });
});

describe('on sampled books', () => {
  test('an order meets the first sample after it arrives', () => {
    const session = new Session({ sampled: true });
    session.submit('a', 'ioc buy 10 yes 0.55');
    session.wait(100);
    expect(session.book('', '100@0.51')).toEqual([]);
    expect(session.wait(3_600_000)).toEqual(['a accepted']);
    expect([session.list({}), session.trade('5@0.50', 'ask')]).toEqual([[], []]);
    expect(session.book('', '100@0.54')).toEqual(['a taker 10@0.54']);
  });

  test('with no latency, it still skips every sample of its own instant', () => {
    const session = new Session({ sampled: true, latencyMs: 0 });
    session.submit('a', 'ioc buy 10 yes 0.50');
    expect(session.book('', '100@0.50')).toEqual(['a accepted']);
    session.wait(1);
    expect(session.book('', '100@0.60')).toEqual(['a cancelled']);
  });

  test('a post-only order that the next sample crosses is cancelled, having been accepted', () => {
    const session = new Session({ sampled: true });
    session.send('a', 'post-only buy 10 yes 0.49');
    expect(session.book('', '100@0.49')).toEqual(['a cancelled']);
  });

  test.each([
    [59_999, ['b cancelled']],
    [60_000, ['b taker 100@0.50']],
  ])('an unchanged quote %d ms after it was taken gives %j', (ms, reports) => {
    const session = new Session({ sampled: true });
    session.send('a', 'ioc buy 100 yes 0.50');
    session.book('', '100@0.50');
    session.send('b', 'ioc buy 100 yes 0.50');
    session.wait(ms - 250);
    expect(session.book('', '100@0.50')).toEqual(reports);
  });
});

test('the gate reserves for exactly as many roundings as are charged', () => {
  const session = new Session({ terms: { fees: { ...standardFees.kalshi, cashStep: CENT } } });
  // Each of these costs far less than the cent that it is rounded up to.
  session.book('', Array.from({ length: 30 }, (_, index) => `0.01@${(index + 1) / 1_000}`).join(' '));
  const terms = session.submit('a', 'ioc buy 0.3 yes 0.03');
  session.wait(250);
  const { cashNeeded } = new RiskState().impactOf(session.board.get(MARKET_ID).market, terms);
  const rounded = session.fills.filter((fill) => grossOf(fill) + fill.fee === CENT);
  expect([session.fills.length, rounded.length]).toEqual([30, Math.floor(cashNeeded / CENT)]);
});

test('however finely an order is split, it never costs more than the gate reserved', async () => {
  const anyFees = fc.constantFrom(
    standardFees.kalshi,
    { ...standardFees.kalshi, makerRate: 17_500, cashStep: CENT },
    standardFees.polymarket,
  );
  const anySlices = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 80, size: 'max' });
  const anyTicks = fc.integer({ min: 2, max: 999 });
  const property = fc.property(anyFees, anyTicks, fc.nat(1), anySlices, (fees, ticks, better, slices) => {
    const session = new Session({ terms: { fees } });
    const size = formatSize(slices.reduce((sum, slice) => sum + slice * CENT, 0));
    const text = `ioc buy ${size} yes ${formatPrice(ticks * 1_000)}`;
    let terms;
    // Resubmitting with progress makes every slice a taker's fill of one order, the dearest kind.
    for (const [fillCount, slice] of slices.entries()) {
      const filled = session.fills.reduce((sum, fill) => sum + fill.size, 0);
      session.book('', '');
      session.book('', `${formatSize(slice * CENT)}@${formatPrice((ticks - better) * 1_000)}`);
      terms = session.submit('a', text, { filled, fillCount });
      session.wait(250);
    }
    expect(session.fills).toHaveLength(slices.length);
    const cost = session.fills.reduce((sum, fill) => sum + grossOf(fill) + fill.fee, 0);
    const { cashNeeded } = new RiskState().impactOf(session.board.get(MARKET_ID).market, terms);
    expect(cost).toBeLessThanOrEqual(cashNeeded);
  });
  await fc.assert(property, { seed: 5, numRuns: 300 });
});
