import { newId } from '#base/ids.ts';
import { refOf, systemActor, type ActorRef } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import type { Core } from '../core.ts';
import type { Approval } from './approval.ts';

export interface ApprovalRequest extends Pick<Approval, 'kind' | 'subjectId' | 'summary' | 'terms'> {
  readonly id?: string;
  readonly lifeMs: number;
  readonly requestedBy?: ActorRef;
  readonly cause?: string;
}

/** Does nothing when a request about the same subject is already waiting. */
export async function requestApproval(change: Change, request: ApprovalRequest): Promise<void> {
  const { id = newId(), lifeMs, requestedBy = refOf(change.actor), cause, ...asked } = request;
  const expiresAt = new Date(Date.now() + lifeMs);
  const created = await change.db
    .insertInto('approvals')
    .values({
      ...asked,
      id,
      companyId: change.companyId,
      terms: JSON.stringify(asked.terms),
      requestedBy: JSON.stringify(requestedBy),
      expiresAt,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (created)
    change.record('approvals.request', {
      subject: `approval:${created.id}`,
      data: { ...asked, expiresAt },
      cause,
    });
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

export async function expireApprovals(core: Core): Promise<void> {
  const due = await core.db
    .selectFrom('approvals')
    .select(['id', 'companyId'])
    .where('status', '=', 'pending')
    .where('expiresAt', '<=', new Date())
    .execute();

  for (const { id, companyId } of due) {
    await makeChange(core, companyId, systemActor('Scheduler'), async (change) => {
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
