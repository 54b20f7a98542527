import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { looseLimits } from '../chaos/open-desk.ts';
import type { BuiltVigil } from './built-vigil.ts';
import { until } from './measures.ts';

export interface Verdict {
  readonly status: string;
}

export const marketAt = (index: number): string => `kalshi:M${index}`;

/** Each has another size, so that none is a duplicate. */
export function proposalOf(market: string, size: number): object {
  return {
    clientId: randomUUID(),
    market,
    outcome: 'yes',
    side: 'buy',
    price: '0.50',
    size: String(size),
    reason: 'A benchmark.',
  };
}

export function mustBeAccepted(verdict: Verdict): void {
  if (verdict.status !== 'accepted')
    throw new Error(`A proposal was not accepted: ${JSON.stringify(verdict)}`);
}

/** A replay in real time, on which each market's quote changes every ten seconds for ten minutes. */
export async function openReplayDesk(vigil: BuiltVigil, markets: number): Promise<string> {
  const rows = ['time,market,bid,ask,bid_size,ask_size'];
  for (let tick = 0; tick < 60 * markets; tick++) {
    const at = new Date(Date.UTC(2026, 0, 1) + Math.floor((tick * 10_000) / markets)).toISOString();
    rows.push(`${at},${marketAt(tick % markets)},0.48,0.50,${10_000_000 + tick},10000000`);
  }
  const recording = path.join(vigil.folder, `${randomUUID()}.csv`);
  writeFileSync(recording, rows.join('\n'));
  const company = await vigil.import({
    desk: {
      bankroll: '100000000',
      recordings: [recording],
      limits: { ...looseLimits, ordersPerMinute: 1e6 },
    },
  });
  const last = `${company}/markets/${marketAt(markets - 1)}`;
  await until(
    () =>
      vigil.call<{ bid: unknown }>('GET', last).then(
        ({ bid }) => bid,
        () => false,
      ),
    200,
  );
  return company;
}
