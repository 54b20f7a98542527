import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CENT, formatPrice, formatSize, ONE } from '#base/money/index.ts';
import { saleProceeds, takingCost } from '#markets/basket.ts';
import { K, P, depthOf, marketOf, units } from './basket.fixtures.ts';
import { nextBasketStep, OUTAGE_WAIT_MS, PRICE_WAIT_MS } from './next-step.ts';
import { hedgedOf, progressOf, unwindLossOf } from './progress.ts';

const terms = {
  legs: [
    { marketId: K, outcome: 'yes', price: units(0.42) },
    { marketId: P, outcome: 'no', price: units(0.57) },
  ],
  size: units(100),
  payout: ONE,
  unwindLossMax: units(5),
} as const;

const order = (side, size: number, price: number, more = {}) => ({
  ...{ side, filled: units(size), cash: Math.round(units(size) * price), provisional: 0, isLive: false },
  ...more,
});
const bought = (size: number, more = {}) => order('buy', size, 0.4, more);
const matched = (size: number) => bought(0, { provisional: units(size) });
const MISSED = bought(0);
const DEAR = depthOf('0.40', '0.42');

/** YES is 38¢ to 40¢ at Kalshi, and NO 53¢ to 55¢ at Polymarket. */
function step(kalshi: any = {}, polymarket: any = {}, facts = {}) {
  const leg = (id: string, depth, { orders = [], ...more }) => {
    const { bought: all, sold } = progressOf(orders);
    return { market: marketOf(id), status: 'open' as const, depth, held: all - sold, orders, ...more };
  };
  const legs = [leg(K, depthOf('0.38', '0.40'), kalshi), leg(P, depthOf('0.45', '0.47'), polymarket)];
  const next = nextBasketStep({ terms, legs, collar: 15 * CENT, isExpired: false, idleMs: 1_000, ...facts });
  if (next.kind !== 'order')
    return next.kind === 'wait' ? `wait ${next.forMs}` : `${next.ending}: ${next.reason}`;
  return `${next.purpose} ${formatSize(next.terms.size)} ${next.terms.marketId} ${formatPrice(next.terms.price)}`;
}
const late = { idleMs: PRICE_WAIT_MS };

describe('before any fill', () => {
  test('the thinner leg goes first, for no more than it offers and no dearer than it must', () => {
    expect(step({ depth: depthOf('0.38', '0.40x500') })).toBe(`open 100 ${K} 0.40`);
    expect(step({}, { depth: depthOf('0.45x30 0.44x30 0.40', '0.47') })).toBe(`open 60 ${P} 0.56`);
  });

  test.each([
    ['another leg has no offer at its worst price', {}, { depth: DEAR }, {}],
    ['another leg takes no orders', {}, { status: 'paused' }, {}],
    ['it has expired', {}, {}, { isExpired: true }],
    ['four orders have not filled', { orders: Array(4).fill(MISSED) }, {}, {}],
    [
      'what is offered is below the other’s minimum',
      { depth: depthOf('0.38', '0.40x4') },
      { market: marketOf(P, { minSize: units(5) }) },
      {},
    ],
  ])('nothing is bought when %s', (_, kalshi, polymarket, facts) => {
    expect(step(kalshi, polymarket, facts)).toMatch(/^missed/);
  });
});

describe('once a leg has filled', () => {
  test('the next is sized from the actual fill, even past expiry, but never past the approved size', () => {
    expect(step({ orders: [bought(37)] }, {}, { isExpired: true })).toBe(`complete 37 ${P} 0.57`);
    expect(step({}, { orders: [bought(104)] })).toBe(`complete 100 ${K} 0.42`);
  });

  test('nothing is sent while an order is live, and a miss is not repeated at once', () => {
    expect(step({ orders: [bought(37, { isLive: true })] })).toBe('wait Infinity');
    expect(step({ orders: [bought(37)] }, { orders: [MISSED] }, { idleMs: 100 })).toBe('wait 400');
  });

  test('a provisional fill is hedged at once, and bought again if it is voided', () => {
    expect(step({}, { orders: [matched(100)] })).toBe(`complete 100 ${K} 0.42`);
    expect(step({ orders: [bought(100)] }, { orders: [matched(100)] })).toBe('wait Infinity');
    expect(step({ orders: [bought(100)] }, { orders: [MISSED] })).toBe(`complete 100 ${P} 0.57`);
  });

  test('it waits for a price or a venue to come back, and then sells down to what the bound allows', () => {
    const kalshi = { orders: [bought(100)] };
    expect(step(kalshi, { depth: DEAR })).toBe('wait 4000');
    expect(step(kalshi, { depth: DEAR }, late)).toBe(`unwind 100 ${K} 0.35`);
    expect(step(kalshi, { status: 'paused' }, late)).toBe('wait 25000');
    expect(step(kalshi, { status: 'paused' }, { idleMs: OUTAGE_WAIT_MS })).toMatch(/^unwind 100/);
    expect(step(kalshi, { status: 'closed' })).toMatch(/^unwind 100/);
    expect(step(kalshi, { orders: Array(4).fill(MISSED) })).toMatch(/^unwind 100/);
  });

  test('only the excess is sold, and what earlier sales lost comes off the bound', () => {
    const polymarket = { depth: DEAR, orders: [bought(20)] };
    expect(step({ orders: [bought(100), order('sell', 40, 0.37)] }, polymarket)).toBe(`unwind 40 ${K} 0.31`);
  });

  test('a loss exactly at the bound is taken, and one past it stops the basket', () => {
    const bid = (price: string) =>
      step({ orders: [bought(100)], depth: depthOf(price, '0.40') }, { depth: DEAR }, late);
    expect(bid('0.35')).toBe(`unwind 100 ${K} 0.35`);
    expect(bid('0.34')).toBe('stopped: Selling back would lose $6.00, over its bound of $5.00.');
    expect(bid('')).toBe('stopped: Nobody bids for K.');
  });

  test('a cheap hedge is not bought once the other leg has settled', () => {
    expect(step({ orders: [bought(100)], status: 'settled', held: 0 })).toBe(
      'stopped: K settled before it was hedged.',
    );
  });

  test('a leg that a person has sold is neither hedged nor bought back', () => {
    expect(step({ orders: [bought(100)], held: 0 })).toMatch(/^unwound/);
    expect(step({ orders: [bought(60)], held: 0 }, { orders: [bought(40)] })).toMatch(
      /^unwind 40 polymarket/,
    );
  });

  test('it ends when the legs are level, or differ by less than a market takes', () => {
    expect(step({ orders: [bought(60)] }, { orders: [bought(60)] })).toBe('complete: Every leg is held.');
    expect(step({ orders: [bought(100)] }, { orders: [bought(100.4)] })).toMatch(/^complete: .*too little/);
    expect(step({ orders: [bought(9), order('sell', 9, 0.38)] }, { depth: DEAR })).toMatch(/^unwound/);
  });
});

test('whatever fills and however prices move, a basket ends level or stopped, inside its terms', async () => {
  const endings = new Set<string>();
  const dice = fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 97, maxLength: 97 });
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 4 }), dice, (count, rolls) => {
      let rolled = 0;
      const roll = () => rolls[rolled++ % rolls.length];
      const markets = Array.from({ length: count }, (_, index) =>
        marketOf(`kalshi:${index}`, { fees: undefined }),
      );
      const basket = {
        ...{ ...terms, unwindLossMax: units(8 * count) },
        legs: markets.map(({ id }) => ({ marketId: id, outcome: 'yes' as const, price: units(0.46) })),
      };
      const orders = markets.map((): any[] => []);
      for (let turn = 0, idleMs = 0; ; turn++) {
        expect(turn).toBeLessThan(500);
        const legs = markets.map((market, index) => {
          const ask = 38 + roll();
          const depth = depthOf(String((ask - 2 - roll()) / 100), String(ask / 100));
          return { market, status: 'open' as const, depth, held: units(1e6), orders: orders[index] };
        });
        const next = nextBasketStep({ terms: basket, legs, collar: 15 * CENT, isExpired: false, idleMs });
        idleMs = next.kind === 'wait' ? idleMs + next.forMs : 0;
        if (next.kind === 'order') {
          const { side, price, size } = next.terms;
          const filled = [0, 0, 0, Math.floor(size / ONE / 2) * ONE][roll()] ?? size;
          const cash = (side === 'buy' ? takingCost : saleProceeds)(markets[next.leg], price, filled);
          orders[next.leg].push({ side, filled, cash, provisional: 0, isLive: false });
          expect(side === 'sell' || price <= units(0.46)).toBe(true);
        }
        const progress = orders.map(progressOf);
        expect(progress.every((leg) => leg.bought <= basket.size && leg.matched >= 0)).toBe(true);
        expect(unwindLossOf(progress)).toBeLessThanOrEqual(basket.unwindLossMax);
        if (next.kind !== 'end') continue;
        endings.add(next.ending);
        expect(progress.every((leg) => leg.matched === hedgedOf(progress))).toBe(next.ending !== 'stopped');
        return;
      }
    }),
    { seed: 1, numRuns: 600 },
  );
  expect([...endings].sort()).toEqual(['complete', 'missed', 'stopped', 'unwound']);
});
