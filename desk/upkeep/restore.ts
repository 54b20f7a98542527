import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import type { Change } from '#core/actions/change.ts';
import type { ApprovalKind } from '#core/approvals/approval.ts';
import { requestApproval, voidApprovals } from '#core/approvals/requests.ts';
import type { RestoreStep } from '#core/backups/settle.ts';
import { workingStates } from '#markets/order-states.ts';
import { tellEngine } from '../engine/inbox.ts';
import { readVenues } from '../venues/venue.ts';

const KIND = 'restore';
const LIFE_MS = 30 * 86_400_000;
const RESTORED = 'Vigil was restored from a backup.';

interface Standing {
  readonly state: 'active' | 'reduce-only' | 'halted';
  readonly stateReason: string | null;
}

/** The companies whose old instance may still be running. */
export const unconfirmed = sql<string>`(select company_id from approvals where kind = ${sql.lit(KIND)} and status = 'pending')`;

/** While this request waits, the desk stays halted. */
async function askToResume(change: Change, terms: Record<string, unknown>): Promise<void> {
  const summary = 'Confirm that the instance which made the backup is stopped';
  await requestApproval(change, { kind: KIND, subjectId: change.companyId, summary, terms, lifeMs: LIFE_MS });
}

function waitingRequest({ db, companyId }: Change): Promise<{ terms: Record<string, unknown> } | undefined> {
  return db
    .selectFrom('approvals')
    .select('terms')
    .where((row) => row.and({ kind: KIND, subjectId: companyId, status: 'pending' }))
    .executeTakeFirst();
}

export async function refuseUntilConfirmed(change: Change): Promise<void> {
  if (await waitingRequest(change))
    throw new Refusal(
      'conflict',
      `${RESTORED} An owner must first confirm, in the inbox, that the old instance is stopped.`,
    );
}

export const restoreApproval: ApprovalKind = {
  name: KIND,
  levels: ['owner'],
  outlivesRestore: true,
  async onApproved(change, { id, terms }) {
    const before = terms as unknown as Standing;
    // The engine's own alarm was not heard while the desk was halted.
    const differs = (await readVenues(change)).some(
      ({ progress }) => (progress?.unexplained.length ?? 0) > 0,
    );
    const { state, stateReason }: Standing =
      differs && before.state === 'active'
        ? { state: 'reduce-only', stateReason: 'The ledger differs from a venue.' }
        : before;
    // If someone has halted it since, it has another reason, and stays halted.
    const resumed = await change.db
      .updateTable('desks')
      .set({ state, stateReason })
      .where((row) => row.and({ companyId: change.companyId, stateReason: RESTORED }))
      .returning('state')
      .executeTakeFirst();
    if (resumed)
      change.record('desk.setState', { subject: 'desk:state', data: { state }, cause: `approval:${id}` });
  },
  // There is no other way to resume, so "no" means "not yet".
  onRefused: (change, { terms }) => askToResume(change, terms),
};

export const settleDesk: RestoreStep = {
  name: 'desk',
  async settle(change, { id, from, to }) {
    const { db, companyId } = change;
    const desk = await db
      .selectFrom('desks')
      .select(['mode', 'state', 'stateReason'])
      .where('companyId', '=', companyId)
      .executeTakeFirst();
    if (!desk) return;
    const cause = `restore:${id}`;
    await db
      .updateTable('desks')
      .set({ state: 'halted', stateReason: RESTORED, leaseUntil: new Date(0) })
      .where('companyId', '=', companyId)
      .execute();
    change.record('desk.setState', {
      subject: 'desk:state',
      data: { state: 'halted', reason: RESTORED },
      cause,
    });

    const denials = [{ code: 'WITHDRAWN', message: RESTORED }];
    const denied = await db
      .updateTable('proposals')
      .set({ status: 'denied', denials: JSON.stringify(denials) })
      .where((row) => row.and({ companyId, status: 'queued' }))
      .returning('id')
      .execute();
    for (const proposal of denied)
      change.record('proposals.withdraw', { subject: `proposal:${proposal.id}`, data: { denials }, cause });
    // The engine sends nothing on the word of old mail.
    await db
      .updateTable('deskInbox')
      .set({ createdAt: new Date(0) })
      .where('companyId', '=', companyId)
      .execute();
    await tellEngine(change, { kind: 'halted' });

    if (desk.mode === 'live') {
      const doubted = await db
        .updateTable('orders')
        .set({ status: 'unknown', statusReason: RESTORED })
        .where('companyId', '=', companyId)
        .where('status', 'in', workingStates)
        .returning('id')
        .execute();
      for (const order of doubted)
        change.record('orders.update', {
          subject: `order:${order.id}`,
          data: { to: 'unknown', reason: RESTORED },
          cause,
        });
    }
    // The backup may be of an earlier restore that nobody had confirmed.
    const earlier = desk.stateReason === RESTORED ? (await waitingRequest(change))?.terms : undefined;
    await voidApprovals(change, KIND, [companyId], RESTORED);
    await askToResume(change, { state: desk.state, stateReason: desk.stateReason, ...earlier, from, to });
  },
};
