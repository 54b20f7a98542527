import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { CENT, ONE } from '#base/money/index.ts';
import { headerLine } from '#connectors/recordings/vigil/header.ts';
import { eventLine } from '#connectors/recordings/vigil/lines.ts';
import { marketWithDefaults, type Market } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import type { Api } from './api.ts';
import { TAPE_START_MS } from './desk.ts';

/** Names two of a desk's markets as a pair and confirms it, as a person does. */
export async function confirmPair(company: Api, kalshi: string, polymarket: string, inverted = false) {
  for (const id of [kalshi, polymarket]) await company.find('/markets', (market) => market.id === id);
  const { id, wordingHash } = await company.post('/pairs', { kalshi, polymarket });
  return company.post(`/pairs/${id}/confirm`, { inverted, wordingHash, note: 'A test.' });
}

export interface Listed extends Partial<Market> {
  readonly id: string;
  /** When it is listed, or listed again with other terms. */
  readonly second?: number;
  readonly settlesAtSecond?: number;
}

/** A recording in Vigil's own format, in which each market is quoted every second once it is listed. */
export function writeListings(folder: string, markets: readonly Listed[], seconds = 600): string {
  const lines = [headerLine({ atMs: TAPE_START_MS, holds: 'live' })];
  for (let now = 0; now < seconds; now++) {
    for (const { id, second = 0, settlesAtSecond = Infinity, ...terms } of markets) {
      const about = { atMs: TAPE_START_MS + now * 1_000, marketId: id };
      const market = marketWithDefaults(id, venueOf(id)!, terms);
      if (now === second) lines.push(eventLine({ ...about, kind: 'listed', market }));
      if (now === settlesAtSecond)
        lines.push(eventLine({ ...about, kind: 'settled', payout: 0, source: 'official' }));
      if (now < second || now >= settlesAtSecond) continue;
      lines.push(
        eventLine({
          ...about,
          kind: 'snapshot',
          bids: [[48 * CENT, 500 * ONE]],
          asks: [[50 * CENT, 500 * ONE]],
          sampled: false,
        }),
      );
    }
  }
  const file = path.join(folder, `${randomUUID()}.jsonl`);
  writeFileSync(file, lines.join(''));
  return file;
}
