import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { venues } from '#markets/venues.ts';
import { limitInCash } from './index.ts';
import { anyStep, BANKROLL, limits, TradingDesk } from './trading.fixtures.ts';

const anyRun = fc.array(anyStep, { minLength: 150, maxLength: 200 });
const scopes = ['market', 'event', 'venue', 'desk'];
const limitOf = (name) => limitInCash(limits, name, BANKROLL);

function figuresOf(desk, risk = desk.risk) {
  return {
    losses: desk.markets.map((market) => risk.exposureAround(market)),
    unapproved: desk.markets.map(({ eventId }) => risk.unapprovedRisk(eventId, desk.nowMs)),
    freeCash: venues.map((venue) => risk.freeCash(venue)),
    equity: risk.equity(),
  };
}

/** What the step did that it must not, in words. */
function faultsOf(desk, step, verdict, before, after, offset) {
  const faults = [];
  const reserved = verdict !== undefined && verdict.status !== 'denied';
  for (const [index, { id }] of desk.markets.entries()) {
    for (const scope of scopes) {
      const loss = after.losses[index][scope];
      const rise = loss - before.losses[index][scope];
      if (!reserved && rise > (scope === 'market' ? 0 : offset))
        faults.push(`${scope} of ${id} rose by ${rise}`);
      const exempt = verdict?.reduces && scope === 'market';
      if (reserved && rise > 0 && !exempt && loss > limitOf(`${scope}Loss`))
        faults.push(`${scope} of ${id} is over`);
    }
    const { event, desk: all } = after.unapproved[index];
    if (event > limitOf('approvalPerEvent') || all > limitOf('approvalPerDesk'))
      faults.push('unapproved risk is over');
  }
  for (const [index, freeCash] of after.freeCash.entries()) {
    if (freeCash < 0) faults.push(`${venues[index]} is overdrawn`);
    if (!reserved && freeCash < before.freeCash[index])
      faults.push(`${step.kind} cost more than was reserved`);
  }
  if (desk.ledger.has('unexplained')) faults.push('sold what was not held');
  return faults;
}

/** All that a market can offset in the rest of its event: what its positions gain at their best result. */
function offsetOf(desk, { kind, marketId }) {
  if (kind !== 'settle' || !desk.listing(marketId).market.exclusive) return 0;
  const held = desk.risk.positions().filter((position) => position.marketId === marketId);
  const paid = held.reduce((sum, { cost, fees }) => sum + cost + fees, 0);
  return Math.max(0, ...held.map(({ size }) => size - paid));
}

test('no run of proposals, approvals, fills, cancels and settlements passes a limit or overdraws cash', async () => {
  const seen = new Set();
  let fillCount = 0;
  const property = fc.property(anyRun, (steps) => {
    const desk = new TradingDesk();
    for (const step of steps) {
      const before = figuresOf(desk);
      const offset = offsetOf(desk, step);
      const verdict = desk.take(step);
      expect(faultsOf(desk, step, verdict, before, figuresOf(desk), offset)).toEqual([]);
      for (const { code } of verdict ? [...verdict.denials, ...verdict.approvalReasons] : []) seen.add(code);
      if (step.kind === 'propose' && verdict.status !== 'denied') {
        const foreseen = verdict.limitUse.slice(1).map(({ after }) => after);
        expect(Object.values(desk.risk.exposureAround(desk.listing(step.marketId).market))).toEqual(foreseen);
      }
    }
    fillCount += desk.fillCount;
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });

  // The runs prove little unless they trade and press on every limit.
  expect(fillCount).toBeGreaterThan(5_000);
  const pressed = ['ORDER', 'MARKET', 'EVENT', 'VENUE', 'DESK'].map((scope) => `${scope}_LOSS`);
  expect([...seen]).toEqual(expect.arrayContaining([...pressed, 'INSUFFICIENT_CASH', 'DESK_NEW_RISK']));
});

test('a state rebuilt from stored rows equals the one that wrote them, at every step', async () => {
  const property = fc.property(anyRun, (steps) => {
    const desk = new TradingDesk();
    for (const step of steps) {
      desk.take(step);
      expect(figuresOf(desk, desk.restored())).toEqual(figuresOf(desk));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 20 });
});
