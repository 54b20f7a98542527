// The time of one verdict as the portfolio grows.
import { cpus, loadavg } from 'node:os';
import { CENT, ONE } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { defaultGuards, defaultLimits, judge, RiskState, type GateRequest } from '#risk/index.ts';

const ROUNDS = 15;
const VERDICTS_PER_ROUND = 20_000;
const MARKETS_PER_EVENT = 5;
const bankroll = 10_000_000 * ONE;

/** One accepted order for each held market, in mutually exclusive events of five, with fees and ten levels a side. */
function requestsOn(positions: number): GateRequest[] {
  const board = new MarketBoard();
  const risk = new RiskState();
  risk.deposit('kalshi', bankroll);
  return Array.from({ length: positions }, (_, index) => {
    const marketId = `kalshi:M${index}`;
    const known = {
      eventId: `event-${Math.floor(index / MARKETS_PER_EVENT)}`,
      exclusive: true,
      category: `category-${index % 7}`,
    };
    const levels = (best: number, step: number): [number, number][] =>
      Array.from({ length: 10 }, (_level, depth) => [(best + step * depth) * CENT, 500 * ONE]);
    board.apply({ kind: 'listed', atMs: 0, marketId, market: marketWithDefaults(marketId, 'kalshi', known) });
    const listing = board.apply({
      kind: 'snapshot',
      atMs: 0,
      marketId,
      bids: levels(19, -1),
      asks: levels(21, 1),
      sampled: false,
    })!;
    const terms = {
      marketId,
      outcome: 'yes',
      side: 'buy',
      price: 21 * CENT,
      size: 100 * ONE,
      type: 'ioc',
    } as const;
    risk.fill({ ...terms, sequence: 1, orderId: marketId, atMs: 0, fee: ONE, liquidity: 'taker' }, listing);
    const forecast = { strategy: 'trend', atMs: 0 };
    const rules = { limits: defaultLimits, guards: defaultGuards, bankroll, deskState: 'active' } as const;
    return { ...rules, terms, listing, risk, forecast, feedAlive: true, nowMs: 0, approved: false };
  });
}

function microsecondsEach(requests: readonly GateRequest[]): number {
  const startedAt = performance.now();
  for (let count = 0; count < VERDICTS_PER_ROUND; count++) {
    // A stride, so that each verdict meets a market that is not in the processor's cache.
    if (judge(requests[(count * 7_919) % requests.length]!).status !== 'accepted')
      throw new Error('A verdict was not accepted.');
  }
  return ((performance.now() - startedAt) * 1_000) / VERDICTS_PER_ROUND;
}

const cases = [1_000, 10_000].map((positions) => ({
  positions,
  requests: requestsOn(positions),
  rounds: [] as number[],
}));
for (let round = 0; round < ROUNDS; round++)
  for (const each of cases) each.rounds.push(microsecondsEach(each.requests));
for (const { positions, rounds } of cases) {
  console.log(
    `${positions} positions: ${rounds.toSorted((a, b) => a - b)[ROUNDS >> 1]!.toFixed(1)} µs a verdict`,
  );
}
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.versions.node}`,
);
