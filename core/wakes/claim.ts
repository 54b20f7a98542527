import type { InCompany } from '../actions/lookup.ts';
import type { WakeReason } from '../runs/run.ts';
import { isBackingOff } from './backoff.ts';

export interface Claim {
  readonly wakes: WakeReason[];
  readonly depth: number;
  /** How many runs in a row have failed at them. */
  readonly failures: number;
  readonly backingOff: boolean;
}

/** Takes an agent's waiting wakes. While it waits out a failure, only its timers are taken. */
export async function claimWakes({ db }: InCompany, agentId: string, mayBackOff: boolean): Promise<Claim> {
  const backingOff = mayBackOff && (await isBackingOff(db, agentId));
  const claimed = await db
    .deleteFrom('wakes')
    .where('agentId', '=', agentId)
    .$if(backingOff, (query) => query.where((row) => row.and({ reason: 'heartbeat', failures: 0 })))
    .returning(['id', 'reason', 'cause', 'depth', 'failures'])
    .execute();
  claimed.sort((left, right) => (left.id < right.id ? -1 : 1));
  const distinct = new Map(claimed.map(({ reason, cause }) => [`${reason} ${cause}`, { reason, cause }]));
  // One fresh cause is enough to show that the run is not merely part of a loop.
  const depth = claimed.reduce((least, each) => Math.min(least, each.depth), Infinity);
  const failures = claimed.reduce((most, each) => Math.max(most, each.failures), 0);
  return { wakes: [...distinct.values()], depth, failures, backingOff };
}
