import type { ExpressionOrFactory, SqlBool } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { refOf, systemActor, type ActorRef } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import { raiseAlert } from '../alerts/alert.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import type { Approval } from './approval.ts';

export interface ApprovalRequest extends Pick<Approval, 'kind' | 'subjectId' | 'summary' | 'terms'> {
  readonly id?: string;
  readonly lifeMs: number;
  readonly requestedBy?: ActorRef;
  readonly cause?: string;
  readonly rationale?: string;
  /** What is at stake, in a sentence for its alert. */
  readonly stakes?: string;
  readonly askerId?: string | null;
}

export function readApproval({ db, companyId }: InCompany, approval: { id: string }): Promise<Approval> {
  return db
    .selectFrom('approvals')
    .selectAll()
    .where((row) => row.and({ companyId, id: approval.id }))
    .executeTakeFirstOrThrow(notFound('approval'));
}

/** Does nothing, and gives false, when a request about the same subject is already waiting. */
export async function requestApproval(change: Change, request: ApprovalRequest): Promise<boolean> {
  const {
    id = newId(),
    lifeMs,
    requestedBy = refOf(change.actor),
    cause,
    askerId,
    stakes = '',
    ...asked
  } = request;
  const expiresAt = new Date(Date.now() + lifeMs);
  const created = await change.db
    .insertInto('approvals')
    .values({
      ...asked,
      id,
      askerId,
      companyId: change.companyId,
      terms: JSON.stringify(asked.terms),
      requestedBy: JSON.stringify(requestedBy),
      expiresAt,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!created) return false;
  change.record('approvals.request', { subject: `approval:${id}`, data: { ...asked, expiresAt }, cause });
  await raiseAlert(change, {
    topic: 'requests',
    title: asked.summary,
    detail: `${requestedBy.name} asks for approval. ${stakes}`.trim(),
    page: `/inbox/${id}`,
    approvalId: id,
  });
  return true;
}

/** Takes back requests that are no longer needed. Gives how many: one already decided stays decided. */
export async function voidApprovals(
  change: Change,
  kind: string,
  subjectIds: readonly string[],
  reason: string,
): Promise<number> {
  if (subjectIds.length === 0) return 0;
  const voided = await change.db
    .updateTable('approvals')
    .set({ status: 'voided', reason, decidedAt: new Date() })
    .where((row) => row.and({ companyId: change.companyId, kind, status: 'pending' }))
    .where('subjectId', 'in', subjectIds)
    .returning('id')
    .execute();
  for (const { id } of voided)
    change.record('approvals.void', { subject: `approval:${id}`, data: { reason } });
  return voided.length;
}

async function withdraw(
  change: Change,
  which: ExpressionOrFactory<Tables, 'approvals', SqlBool>,
  reason: string,
): Promise<void> {
  const voided = await change.db
    .updateTable('approvals')
    .set({ status: 'voided', reason, decidedAt: new Date() })
    .where((row) => row.and({ companyId: change.companyId, status: 'pending' }))
    .where(which)
    .returningAll()
    .execute();
  for (const approval of voided) {
    change.record('approvals.void', { subject: `approval:${approval.id}`, data: { reason } });
    await change.core.registry.approvalKinds.get(approval.kind)?.onRefused?.(change, approval);
  }
}

/** Takes back what an agent has asked the board for, and what has been asked about it. */
export function withdrawRequestsOf(change: Change, agentId: string, reason: string): Promise<void> {
  return withdraw(change, (row) => row('askerId', '=', agentId).or('subjectId', '=', agentId), reason);
}

/** Each of them may have been decided, and used, after the backup. */
export function withdrawRestoredRequests(change: Change): Promise<void> {
  const kinds = [...change.core.registry.approvalKinds.values()].filter((kind) => !kind.outlivesRestore);
  return withdraw(
    change,
    (row) =>
      row(
        'kind',
        'in',
        kinds.map(({ name }) => name),
      ),
    'Vigil was restored from a backup.',
  );
}

export async function expireApprovals(core: Core): Promise<void> {
  const due = await core.db
    .selectFrom('approvals')
    .select(['id', 'companyId'])
    .where('status', '=', 'pending')
    .where('expiresAt', '<=', new Date())
    .execute();

  for (const { id, companyId } of due) {
    await makeChange(core, companyId, systemActor('Scheduler'), async (change) => {
      // What follows from the expiry may need this lock, and it must come before the request's own.
      await lockCompany(change);
      const expired = await change.db
        .updateTable('approvals')
        .set({ status: 'expired', decidedAt: new Date() })
        .where((row) => row.and({ id, status: 'pending' }))
        .returningAll()
        .executeTakeFirst();
      if (!expired) return;
      change.record('approvals.expire', { subject: `approval:${id}` });
      await core.registry.approvalKinds.get(expired.kind)?.onRefused?.(change, expired);
    });
  }
}
