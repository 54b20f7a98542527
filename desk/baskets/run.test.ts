import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { slackGuards, TestDesk, units } from '#risk/desk.fixtures.ts';
import { defaultLimits } from '#risk/index.ts';
import { PRICE_WAIT_MS } from '#strategies/baskets/next-step.ts';
import { BasketRun } from './run.ts';

const [A, B] = ['kalshi:A', 'kalshi:B'];
const terms = {
  legs: [A, B].map((marketId) => ({ marketId, outcome: 'yes' as const, price: units(0.51) })),
  ...{ size: units(100), payout: 2 * ONE, unwindLossMax: units(5) },
};

const sent = (marketId: string, more = {}) => ({
  ...{ marketId, side: 'buy' as const, filled: 0, provisional: 0, cash: 0, isLive: false, reserved: 0 },
  ...more,
});

/** An accepted basket, whose first order goes to A. */
function accepted() {
  const desk = new TestDesk();
  for (const id of [A, B]) desk.list(id);
  const basket = { id: 'basket', terms, strategy: undefined, acceptedAtMs: desk.nowMs, approved: false };
  const run = new BasketRun(basket, desk.risk, desk.board);
  const next = (orders, more = {}) =>
    run.next(orders, (order) => ({
      ...{ terms: order, listing: desk.listing(order.marketId), feedAlive: true, deskState: 'active' },
      ...{ limits: defaultLimits, guards: slackGuards, bankroll: units(10_000), risk: desk.risk },
      ...{ nowMs: desk.nowMs, ...more },
    }));
  return { desk, next };
}

test.each([
  ['nothing has changed', () => ({}), undefined],
  ['the other leg is paused', () => ({ paused: { markets: [B], strategies: [] } }), 'paused'],
  [
    'an order in the other leg is unknown',
    (desk) => desk.risk.setUnknown(desk.place(B, 'buy 1 yes 0.51'), true),
    'unknown',
  ],
  ['the desk has bought the other side of a leg', (desk) => void desk.fill(B, 'buy 10 no 0.51'), 'would net'],
  [
    'a missing leg would now lose more than the bound',
    (desk) => void desk.quote(A, 0.3, 0.51),
    'would lose $21.00',
  ],
])(
  'a first order that missed is sent again only if the whole basket still passes: %s',
  (_, change, words) => {
    const { desk, next } = accepted();
    expect(next([])).toMatchObject({ kind: 'order', terms: { marketId: A } });
    expect(next([sent(A)]).kind).toBe('wait');
    desk.nowMs += 1_000;
    expect(next([sent(A)], change(desk))).toMatchObject(
      words
        ? { ending: 'missed', reason: expect.stringContaining(words) }
        : { kind: 'order', purpose: 'open' },
    );
  },
);

test('the time spent waiting for a fill to be final does not use up the wait for its replacement', () => {
  const { desk, next } = accepted();
  desk.fill(A, 'buy 100 yes 0.51');
  const hedge = sent(A, { filled: units(100), cash: units(51) });
  expect(next([sent(B, { provisional: units(100) }), hedge]).kind).toBe('wait');
  desk.nowMs += 120_000;
  desk.quote(B, 0.51, 0.53);
  expect(next([sent(B), hedge])).toEqual({ kind: 'wait', forMs: PRICE_WAIT_MS });
});
