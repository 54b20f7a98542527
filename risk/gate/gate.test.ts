import { describe, expect, test } from 'vitest';
import { standardFees } from '#markets/fees.ts';
import { NOW_MS, termsOf, TestDesk, units } from '../desk.fixtures.ts';

const [A, B, P] = ['kalshi:A', 'kalshi:B', 'polymarket:A'];
const APPROVED = { approved: true };
const REDUCE_ONLY = { deskState: 'reduce-only' } as const;
const denialsOf = (verdict) => verdict.denials.map(({ code }) => code);

describe('terms', () => {
  // prettier-ignore
  test.each([
    ['buy 5 yes 0.50', {}, []],
    ['buy 4.5 yes 0.50', {}, ['SIZE_BELOW_MINIMUM']],
    ['buy 5.25 yes 0.50', {}, ['SIZE_OFF_STEP']],
    ['buy 0 yes 0.50', {}, ['SIZE_OUT_OF_RANGE']],
    ['sell -5 yes 0.50', {}, ['SIZE_OUT_OF_RANGE']],
    ['buy 9000000000 yes 0.99', {}, ['SIZE_OUT_OF_RANGE']],
    ['buy 5 yes 0.50', { size: NaN, price: 0.5 }, ['PRICE_OUT_OF_RANGE', 'SIZE_OUT_OF_RANGE']],
    ['buy 5 yes 0', {}, ['PRICE_OUT_OF_RANGE']],
    ['buy 5 yes 1', {}, ['PRICE_OUT_OF_RANGE']],
    ['buy 5 yes 47', {}, ['PRICE_OUT_OF_RANGE']],
    ['buy 5 yes 0.055', {}, []],
    ['buy 5 no 0.945', {}, []],
    ['buy 5 no 0.055', {}, ['PRICE_OFF_TICK']],
    ['buy 5 yes 0.40', { type: 'rest' }, ['EXPIRY_MISSING']],
    ['buy 5 yes 0.40', { type: 'post-only', expiresAtMs: NOW_MS }, ['EXPIRY_PASSED']],
    ['buy 5 yes 0.40', { type: 'rest', expiresAtMs: NOW_MS + 1 }, []],
  ])('%s %j gives %j', (text, more, codes) => {
    const desk = new TestDesk();
    const grid = [{ start: 0, end: units(0.1), step: units(0.001) }, { start: units(0.1), end: units(1), step: units(0.01) }];
    desk.list(A, { grid, minSize: units(5), sizeStep: units(0.5) });
    expect(denialsOf(desk.judge(termsOf(A, text, more)))).toEqual(codes);
  });

  test.each([A, P])('%s: a billion contracts get every denial that applies', (id) => {
    const desk = new TestDesk();
    desk.list(id, { fees: standardFees[id.split(':')[0]] });
    desk.fill(id, 'buy 10 no 0.50');
    expect(
      desk.codes(id, 'buy 1000000000 yes 0.99', { feedAlive: false, deskState: 'halted' }).join(' '),
    ).toBe(
      'DESK_HALTED FEED_DEAD INSUFFICIENT_CASH DEPTH_SHARE ORDER_LOSS MARKET_LOSS EVENT_LOSS VENUE_LOSS DESK_LOSS',
    );
    expect(desk.codes(id, 'sell 1000000000 no 0.01')).toContain('INSUFFICIENT_HOLDINGS');
  });
});

describe('the market', () => {
  // prettier-ignore
  test.each([
    ['paused', (desk) => desk.apply({ kind: 'status', marketId: A, status: 'paused' }), ['MARKET_NOT_OPEN']],
    ['settled', (desk) => desk.apply({ kind: 'settled', marketId: A, payout: 0 }), ['MARKET_NOT_OPEN']],
    ['about to close', (desk) => desk.list(A, { closeAtMs: NOW_MS + 1 }), []],
    ['at its close', (desk) => desk.list(A, { closeAtMs: NOW_MS }), ['MARKET_PAST_CLOSE']],
    ['in a gap', (desk) => desk.apply({ kind: 'gap', marketId: A, reason: 'lost' }), ['BOOK_UNKNOWN']],
    ['locked', (desk) => desk.quote(A, 0.5, 0.5), []],
    ['crossed', (desk) => desk.quote(A, 0.51, 0.5), ['BOOK_CROSSED']],
    ['without bids', (desk) => desk.quote(A, undefined, 0.5), []],
    ['without asks', (desk) => desk.quote(A, 0.5), ['BOOK_SIDE_EMPTY']],
  ])('%s', (_, change, codes) => {
    const desk = new TestDesk();
    desk.list(A);
    change(desk);
    expect(desk.codes(A, 'buy 10 yes 0.50')).toEqual(codes);
  });

  test('an empty side stops only the immediate orders that need it', () => {
    const desk = new TestDesk();
    desk.list(A);
    desk.quote(A, undefined, 0.5);
    expect(desk.codes(A, 'buy 10 no 0.50')).toEqual(['BOOK_SIDE_EMPTY']);
    const resting = termsOf(A, 'buy 10 no 0.40', { type: 'rest', expiresAtMs: NOW_MS + 1 });
    expect(desk.judge(resting).status).toBe('accepted');
  });

  test('unknown, even with approval', () => {
    expect(new TestDesk().codes(A, 'buy 1 yes 0.50', { listing: undefined, ...APPROVED })).toEqual([
      'MARKET_UNKNOWN',
    ]);
  });
});

describe('loss limits', () => {
  const spread = (venue, count) => Array.from({ length: count }, (_, index) => [`${venue}:${index}`, 1_000]);

  // Each setting leaves room for exactly $250 more, or $500 when nothing is held.
  test.each([
    ['ORDER_LOSS', [], 1_000, 500],
    ['MARKET_LOSS', [[A, 1_000]], 500, 750],
    ['EVENT_LOSS', [[B, 1_500]], 500, 1_000],
    ['VENUE_LOSS', [...spread('kalshi', 7), ['kalshi:X', 500]], 500, 4_000],
    ['DESK_LOSS', [...spread('kalshi', 4), ...spread('polymarket', 7), [P, 500]], 500, 6_000],
  ])('%s passes at its limit, and not a step above', (code, holdings, size, limit) => {
    const desk = new TestDesk();
    for (const id of [A, B]) desk.list(id, { eventId: 'final' });
    for (const [id, held] of holdings) desk.fill(id, `buy ${held} yes 0.50`);
    expect(desk.codes(A, `buy ${size} yes 0.50`, APPROVED)).toEqual([]);
    expect(desk.judge(termsOf(A, `buy ${size}.01 yes 0.50`), APPROVED).denials).toEqual([
      { code, loss: units(`${limit}.005`), limit: units(limit) },
    ]);
  });

  test('they are shares of the bankroll', () => {
    const small = { bankroll: units(200), ...APPROVED };
    expect(new TestDesk().codes(A, 'buy 20 yes 0.50', small)).toEqual([]);
    expect(new TestDesk().codes(A, 'buy 21 yes 0.50', small)).toEqual(['ORDER_LOSS']);
  });
});

describe('cash and holdings', () => {
  test('open orders reserve cash at their own venue, and closing needs none', () => {
    const desk = new TestDesk(100);
    desk.fill(A, 'buy 100 yes 0.50');
    desk.place(B, 'buy 60 yes 0.50');
    expect(desk.codes(B, 'buy 40 yes 0.50')).toEqual([]);
    expect(desk.judge(termsOf(B, 'buy 41 yes 0.50')).denials).toEqual([
      { code: 'INSUFFICIENT_CASH', cashNeeded: units(20.5), cashFree: units(20) },
    ]);
    expect(desk.codes(P, 'buy 200 yes 0.50')).toEqual([]);
    desk.risk.deposit('kalshi', units(-70));
    expect(desk.codes(A, 'buy 100 no 0.50')).toEqual([]);
  });

  test.each([
    [A, undefined, 'sell 100 yes 0.50', true],
    [A, undefined, 'sell 100.01 yes 0.50', false],
    [A, undefined, 'sell 1 no 0.50', false],
    [A, undefined, 'buy 150 no 0.50', true],
    [A, 'sell 60 yes 0.60', 'sell 40 yes 0.50', true],
    [A, 'sell 60 yes 0.60', 'sell 41 yes 0.50', false],
    [A, 'sell 60 yes 0.60', 'buy 40 no 0.50', true],
    [A, 'sell 60 yes 0.60', 'buy 41 no 0.50', false],
    [A, 'buy 60 no 0.40', 'sell 41 yes 0.50', false],
    [A, 'buy 60 yes 0.40', 'sell 101 yes 0.50', false],
    [P, 'sell 60 yes 0.60', 'sell 41 yes 0.50', false],
    [P, 'sell 100 yes 0.60', 'buy 100 no 0.50', true],
    [P, 'buy 60 no 0.40', 'sell 100 yes 0.50', true],
  ])('%s: holding 100 YES with %s open, %s passes: %s', (id, open, text, passes) => {
    const desk = new TestDesk();
    desk.fill(id, 'buy 100 yes 0.50');
    if (open) desk.place(id, open);
    expect(desk.codes(id, text)).toEqual(passes ? [] : ['INSUFFICIENT_HOLDINGS']);
  });
});

describe('reducing', () => {
  test.each([
    [A, 'sell 100 yes 0.40', true],
    [A, 'buy 9000 no 0.60', true],
    [A, 'buy 9001 no 0.60', false],
    [A, 'buy 1 yes 0.50', false],
    [P, 'sell 9000 yes 0.40', true],
    [P, 'buy 100 no 0.50', false],
  ])('%s, far past its limits: %s reduces: %s', (id, text, reduces) => {
    const desk = new TestDesk();
    desk.fill(id, 'buy 9000 yes 0.50');
    const verdict = desk.judge(termsOf(id, text), REDUCE_ONLY);
    expect(verdict).toMatchObject({ reduces, status: reduces ? 'accepted' : 'denied' });
    expect(denialsOf(verdict).includes('DESK_REDUCE_ONLY')).toBe(!reduces);
    expect(desk.codes(id, text, { deskState: 'halted' })).toContain('DESK_HALTED');
  });

  test('closing a hedge is new risk, even behind a larger pending order', () => {
    const desk = new TestDesk();
    for (const outcome of ['yes', 'no']) desk.fill(P, `buy 500 ${outcome} 0.50`);
    const expected = { reduces: false, worstLoss: 0, newRisk: units(250), status: 'awaiting_approval' };
    expect(desk.judge(termsOf(P, 'sell 500 yes 0.50'))).toMatchObject(expected);
    desk.place(P, 'buy 900 yes 0.50');
    expect(desk.judge(termsOf(P, 'sell 500 yes 0.50'))).toMatchObject(expected);
  });

  test('an unknown order blocks new risk in its own market until it is resolved', () => {
    const desk = new TestDesk();
    desk.fill(A, 'buy 10 yes 0.50');
    const orderId = desk.place(A, 'buy 10 yes 0.50');
    desk.risk.setUnknown(orderId, true);
    expect(desk.codes(A, 'buy 1 yes 0.50', APPROVED)).toEqual(['UNKNOWN_ORDER']);
    expect([desk.codes(A, 'sell 10 yes 0.50'), desk.codes(B, 'buy 1 yes 0.50')]).toEqual([[], []]);
    expect(desk.exposure(A).market).toBe('10.00');
    desk.risk.setUnknown(orderId, false);
    expect(desk.codes(A, 'buy 1 yes 0.50')).toEqual([]);
  });
});
