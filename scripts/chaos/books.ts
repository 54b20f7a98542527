import type { Selectable } from 'kysely';
import type { Db, Tables } from '#base/database/database.ts';
import type { AccountRecords } from '#connectors/simulators/common/control.ts';
import type { Venue } from '#markets/venues.ts';
import type { Order, Stage } from './stage.ts';

type Rows<Table extends keyof Tables> = readonly Selectable<Tables[Table]>[];

/** Both sides' records, for the auditor. */
export interface Books {
  readonly theirs: readonly (AccountRecords & { readonly venue: Venue })[];
  readonly orders: readonly Order[];
  readonly proposals: Rows<'proposals'>;
  readonly baskets: Rows<'baskets'>;
  /** What the desk's tickets were opened about. */
  readonly alerted: readonly (string | null)[];
  readonly approvals: Rows<'approvals'>;
  readonly limits: Rows<'deskLimits'>;
  readonly fills: Rows<'fills'>;
  readonly positions: Rows<'positions'>;
  readonly balances: Rows<'balances'>;
  /** The audit entries in which reconciliation found or booked a difference. */
  readonly adjustments: readonly string[];
}

const ADJUSTMENTS = ['ledger.round', 'ledger.transfer', 'ledger.correct', 'venues.disagree'];

async function readOurs(db: Db, companyId: string): Promise<Omit<Books, 'theirs'>> {
  const entries = await db
    .selectFrom('auditEntries')
    .select('action')
    .where('action', 'in', ADJUSTMENTS)
    .execute();
  const tickets = await db
    .selectFrom('auditEntries')
    .select('cause')
    .where('action', '=', 'tickets.create')
    .execute();
  return {
    baskets: await db.selectFrom('baskets').selectAll().execute(),
    alerted: tickets.map(({ cause }) => cause),
    orders: await db.selectFrom('orders').selectAll().execute(),
    proposals: await db.selectFrom('proposals').selectAll().execute(),
    approvals: await db.selectFrom('approvals').selectAll().execute(),
    limits: await db.selectFrom('deskLimits').selectAll().where('companyId', '=', companyId).execute(),
    fills: await db.selectFrom('fills').selectAll().execute(),
    positions: await db.selectFrom('positions').selectAll().execute(),
    balances: await db.selectFrom('balances').selectAll().where('companyId', '=', companyId).execute(),
    adjustments: entries.map(({ action }) => action),
  };
}

export async function readBooks({ postgres, companyId, venues }: Stage): Promise<Books> {
  const ours = await postgres.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute((db) => readOurs(db, companyId));
  return { ...ours, theirs: venues.map(({ name, control }) => ({ venue: name, ...control.records() })) };
}
