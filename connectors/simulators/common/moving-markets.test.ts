import { expect, test } from 'vitest';
import { PENNY } from './decimal.ts';
import { scriptsAt } from './market-scripts.ts';
import { quoteAt } from './moving-markets.ts';

const worlds = ['kalshi', 'polymarket'].flatMap((venue) =>
  [1, 2, 3].map((seed) => ({ venue, seed, originMs: 1_800_000_123_456 + seed * 7_000 })),
);
const span = (values) => Math.max(...values) - Math.min(...values);

test.each(worlds)('$venue, seed $seed: a calm past, then a jump every 25 s that holds', (world) => {
  const jumpSeconds = [];
  for (const script of scriptsAt(world, world.originMs)) {
    const centsAt = (second) => Number(quoteAt(world, script, world.originMs + second * 1_000).bid / PENNY);
    expect(span(Array.from({ length: 120 }, (_, minute) => centsAt(-60 * minute)))).toBeLessThanOrEqual(1);
    const bids = Array.from({ length: 600 }, (_, second) => centsAt(second));
    expect([Math.min(...bids) >= 30, Math.max(...bids) <= 68]).toEqual([true, true]);
    for (let second = 1; second < 400; second++) {
      const move = Math.abs(bids[second] - bids[second - 1]);
      if (move <= 1) continue;
      expect([14, 15, 16]).toContain(move);
      expect(span(bids.slice(second, second + 181))).toBeLessThanOrEqual(1);
      jumpSeconds.push(second);
    }
  }
  expect(jumpSeconds.toSorted((a, b) => a - b)).toEqual(
    Array.from({ length: 16 }, (_, turn) => 8 + 25 * turn),
  );
});

test.each(worlds)('$venue, seed $seed: exactly one candidate wins', (world) => {
  const candidates = scriptsAt(world, world.originMs).filter(({ candidate }) => candidate);
  expect(candidates.filter(({ payout }) => payout > 0n)).toHaveLength(1);
});
