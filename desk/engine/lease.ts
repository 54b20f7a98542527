import { sql, type Selectable } from 'kysely';
import type { Db, Tables } from '#base/database/database.ts';

/** Tells workers that a desk has no engine. They also look by themselves. */
export const DESK_FREE_TOPIC = 'desk-free';

const leaseEnd = sql<Date>`now() + interval '10 seconds'`;
const lapsed = sql<Date>`'epoch'`;

/** Each claim raises the epoch, so an engine that wakes after losing its desk can write nothing. */
export interface Lease {
  readonly companyId: string;
  readonly epoch: number;
}

class LeaseLost extends Error {
  constructor() {
    super('Another engine holds the desk now.');
  }
}

/** It also forgets what a dead engine last said of its venues, which would pass for the new one's word. */
export function claimFreeDesks(db: Db, workerId: string, except: readonly string[]): Promise<Lease[]> {
  return db
    .with('claimed', (query) =>
      query
        .updateTable('desks')
        .set((desk) => ({
          workerId,
          epoch: desk('epoch', '+', 1),
          leaseUntil: leaseEnd,
          feed: sql`case feed when 'ended' then feed else 'starting' end`,
        }))
        .where('leaseUntil', '<', sql<Date>`now()`)
        .where(sql<boolean>`company_id <> all(${except}::uuid[])`)
        .returning(['companyId', 'epoch']),
    )
    .with('forgotten', (query) =>
      query
        .updateTable('deskVenues')
        .set({ status: null })
        .where('companyId', 'in', query.selectFrom('claimed').select('companyId')),
    )
    .selectFrom('claimed')
    .selectAll()
    .execute();
}

/** In a transaction, this also locks the desk's row until the commit. */
export function renewLease(db: Db, lease: Lease): Promise<Selectable<Tables['desks']>> {
  return db
    .updateTable('desks')
    .set({ leaseUntil: leaseEnd })
    .where((desk) => desk.and(lease))
    .returningAll()
    .executeTakeFirstOrThrow(() => new LeaseLost());
}

export async function releaseLease(db: Db, lease: Lease, fault?: string): Promise<void> {
  await db
    .updateTable('desks')
    .set({ leaseUntil: lapsed, fault })
    .where((desk) => desk.and(lease))
    .execute();
}

/** For a worker known to be dead, whose leases need not be waited out. */
export async function releaseLeasesOf(db: Db, workerId: string): Promise<void> {
  await db.updateTable('desks').set({ leaseUntil: lapsed }).where('workerId', '=', workerId).execute();
}
