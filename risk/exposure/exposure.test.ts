import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CENT, formatCash, ONE } from '#base/money/index.ts';
import { feeFor, standardFees } from '#markets/fees.ts';
import { fillOf, marketOf, NOW_MS, TestDesk, units } from '../desk.fixtures.ts';
import { RiskState } from '../index.ts';
import { Portfolio } from '../portfolio/portfolio.ts';

const [A, B, P] = ['kalshi:A', 'kalshi:B', 'polymarket:A'];
const APPROVED = { approved: true };

function deskWithEvent(exclusive) {
  const desk = new TestDesk();
  for (const id of [A, B, P]) desk.list(id, { eventId: 'final', exclusive });
  return desk;
}

// prettier-ignore
test.each([
  ['YES on both loses both when none wins', true, [[A, 'buy 100 yes 0.40'], [B, 'buy 100 yes 0.40']], [], '80.00'],
  ['NO on both loses only one', true, [[A, 'buy 100 no 0.60'], [B, 'buy 100 no 0.60']], [], '20.00'],
  ['without the guarantee both can lose', false, [[A, 'buy 100 no 0.60'], [B, 'buy 100 no 0.60']], [], '120.00'],
  ['two venues never offset', true, [[A, 'buy 100 no 0.60'], [P, 'buy 100 no 0.60']], [], '120.00'],
  ['nor does a cross-venue pair', true, [[A, 'buy 100 yes 0.40'], [P, 'buy 100 no 0.55']], [], '95.00'],
  ['a locked-in gain offsets nothing', false, [[P, 'buy 100 yes 0.40'], [P, 'buy 100 no 0.40'], [A, 'buy 10 yes 0.50']], [], '5.00'],
  ['an open hedge frees no room', true, [[A, 'buy 100 no 0.60']], [[B, 'buy 100 no 0.50']], '60.00'],
  ['an open sale frees no room', true, [[A, 'buy 100 yes 0.40']], [[A, 'sell 100 yes 0.90']], '40.00'],
  ['an open sale of a hedge counts as filled', true, [[A, 'buy 100 no 0.60'], [B, 'buy 100 no 0.60']], [[A, 'sell 100 no 0.90']], '60.00'],
  ['opposite open orders count the worse one', true, [], [[A, 'buy 100 yes 0.30'], [A, 'buy 100 no 0.45']], '45.00'],
  ['the dearest order opens the new side', true, [[A, 'buy 100 yes 0.10']], [[A, 'buy 150 no 0.80'], [A, 'buy 50 no 0.20']], '80.00'],
])('%s', (_, exclusive, fills, orders, loss) => {
  const desk = deskWithEvent(exclusive);
  for (const [id, text] of fills) desk.fill(id, text);
  for (const [id, text] of orders) desk.place(id, text, APPROVED);
  expect(desk.exposure(A)).toMatchObject({ event: loss, desk: loss });
});

test.each([
  [A, standardFees.kalshi, '51.752'],
  [P, standardFees.polymarket, '51.25'],
])('%s: an order reserves its fee, and its position counts the fee paid', (id, fees, reserved) => {
  const desk = new TestDesk(100);
  const { venue } = desk.list(id, { fees }).market;
  const orderId = desk.place(id, 'buy 100 yes 0.50');
  expect(desk.exposure(id).market).toBe(reserved);
  expect(desk.risk.freeCash(venue)).toBe(units(100) - units(reserved));
  desk.fill(id, 'buy 100 yes 0.49', { orderId, fee: units(1.2) });
  expect([desk.exposure(id).market, formatCash(desk.risk.freeCash(venue))]).toEqual(['50.20', '49.80']);
});

test('a market that joins another event takes its exposure along', () => {
  const desk = deskWithEvent(false);
  desk.fill(A, 'buy 100 yes 0.40');
  desk.place(A, 'buy 10 yes 0.40');
  desk.list(A, { eventId: 'semifinal' });
  expect([desk.exposure(A).event, desk.exposure(B).event]).toEqual(['44.00', '0.00']);
});

test('a settled market no longer offsets the rest of its event', () => {
  const desk = deskWithEvent(true);
  for (const id of [A, B]) desk.fill(id, 'buy 100 no 0.60');
  desk.risk.settle(desk.listing(A).market, 0);
  expect(desk.exposure(B).event).toBe('60.00');
});

// A cash step of one millionth keeps the allowance for rounding out of the comparison.
const kalshiFees = { ...standardFees.kalshi, cashStep: 1 };
const exclusive = { eventId: 'final', exclusive: true };
const markets = [
  ...['A', 'B', 'C'].map((name) => marketOf(`kalshi:${name}`, { ...exclusive, fees: kalshiFees })),
  ...['A', 'B'].map((name) =>
    marketOf(`polymarket:${name}`, { ...exclusive, fees: standardFees.polymarket }),
  ),
  marketOf('kalshi:D', { eventId: 'final', fees: kalshiFees }),
];
const marketNamed = (id) => markets.find((market) => market.id === id);

function book(portfolio, terms) {
  const { venue, fees } = marketNamed(terms.marketId);
  const held = portfolio.holding(terms.marketId)[terms.outcome]?.size ?? 0;
  const size = venue === 'polymarket' && terms.side === 'sell' ? Math.min(terms.size, held) : terms.size;
  const fee = feeFor(fees, { ...terms, size, liquidity: 'taker' });
  if (size > 0) portfolio.fill(venue, fillOf(terms, { size, fee }));
}

/** The positions after every subset of the orders has filled, in every order. */
function* futures(positions, orders) {
  yield positions;
  for (const [index, terms] of orders.entries()) {
    const portfolio = new Portfolio({}, positions);
    book(portfolio, terms);
    yield* futures(portfolio.positions(), orders.toSpliced(index, 1));
  }
}

/** The worst loss of markets of which at most one wins. */
function bruteForce(ids, positions, orders) {
  const mine = ({ marketId }) => ids.includes(marketId);
  let worst = 0;
  for (const future of futures(positions.filter(mine), orders.filter(mine))) {
    for (const winner of [...ids, 'none']) {
      const pays = ({ marketId, outcome }) => (marketId === winner) === (outcome === 'yes');
      worst = Math.max(
        worst,
        future.reduce((sum, p) => sum + p.cost + p.fees - (pays(p) ? p.size : 0), 0),
      );
    }
  }
  return worst;
}

test('exposure equals brute force over outcomes and over which orders fill', async () => {
  const anyTerms = (side) =>
    fc.record({
      marketId: fc.constantFrom(...markets.map(({ id }) => id), A, A, P),
      side,
      outcome: fc.constantFrom('yes', 'no', 'no'),
      size: fc.integer({ min: 1, max: 40 }).map((contracts) => contracts * ONE),
      price: fc.integer({ min: 1, max: 99 }).map((cents) => cents * CENT),
      type: fc.constant('ioc'),
    });
  const anyFills = fc.array(anyTerms(fc.constant('buy')), { maxLength: 10 });
  const anyOrders = fc.array(anyTerms(fc.constantFrom('buy', 'sell')), { maxLength: 6 });
  const property = fc.property(anyFills, anyOrders, (fills, orders) => {
    const portfolio = new Portfolio();
    for (const terms of fills) book(portfolio, terms);
    const positions = portfolio.positions();
    const unfilled = { state: 'open', atMs: NOW_MS, unapprovedRisk: 0, filled: 0, fillCount: 0 };
    const stored = orders.map((terms, index) => ({ id: `order-${index}`, terms, ...unfilled }));
    const risk = new RiskState({ cash: {}, positions, orders: stored, markets });

    const expectWorst = (counted, groups) => {
      const excess = counted - groups.reduce((sum, ids) => sum + bruteForce(ids, positions, orders), 0);
      expect(excess).toBeGreaterThanOrEqual(0);
      expect(excess).toBeLessThan(units(0.0002));
    };
    for (const market of markets) expectWorst(risk.exposureAround(market).market, [[market.id]]);
    expectWorst(risk.exposure('kalshi'), [[A, B, 'kalshi:C'], ['kalshi:D']]);
    expectWorst(risk.exposure('polymarket'), [[P, 'polymarket:B']]);
    expect(risk.exposureAround(markets[0]).event).toBe(risk.exposure('kalshi') + risk.exposure('polymarket'));
  });
  await fc.assert(property, { seed: 2, numRuns: 600 });
});
