import assert from 'node:assert/strict';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { refOf, type PersonActor } from '../actions/actor.ts';
import { accessLevelOf, requireLevel } from '../actions/authorize.ts';
import type { Change } from '../actions/change.ts';
import { id, requiredText, text } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { wake } from '../wakes/wake.ts';
import { approvalSchema, approvalStatus, type Approval } from './approval.ts';
import { readApproval } from './requests.ts';

function tooLate({ status, decidedBy, reason }: Approval): Refusal {
  if (decidedBy) return new Refusal('conflict', `${decidedBy.name} has already ${status} this request.`);
  return new Refusal(
    'conflict',
    status === 'voided' ? `This request was withdrawn. ${reason}` : 'This request has expired.',
  );
}

async function decide(
  change: Change<PersonActor>,
  {
    terms: changes,
    ...decision
  }: { id: string; status: 'approved' | 'rejected'; reason?: string; terms?: Record<string, unknown> },
): Promise<Approval> {
  const asked = await readApproval(change, decision);
  const kind = change.core.registry.approvalKinds.get(asked.kind);
  assert(kind, 'every approval has a registered kind');
  requireLevel(await accessLevelOf(change, change.actor.id), {
    name: `approvals.decide (${kind.name})`,
    levels: kind.levels,
  });

  if (changes && !kind.amend)
    throw invalidField('terms', `a request of the kind ${kind.name} is approved as it is`);
  const amended = changes && (await kind.amend?.(change, asked, changes));

  // Carrying out the terms may need this lock, and it must come before the request's own.
  await lockCompany(change);
  const decided = await change.db
    .updateTable('approvals')
    .set({
      ...decision,
      ...(amended && { ...amended, terms: JSON.stringify(amended.terms) }),
      decidedBy: JSON.stringify(refOf(change.actor)),
      decidedAt: new Date(),
    })
    .where((row) => row.and({ id: decision.id, status: 'pending' }))
    .where('expiresAt', '>', new Date())
    .returningAll()
    .executeTakeFirst();
  if (!decided) throw tooLate(await readApproval(change, decision));

  if (decided.status === 'rejected') {
    await kind.onRefused?.(change, decided);
    return decided;
  }
  await kind.onApproved(change, decided);
  if (decided.askerId !== null) {
    await wake(change, { id: decided.askerId }, [{ reason: 'approved', cause: `approval:${decided.id}` }]);
  }
  return decided;
}

export const approvalActions = [
  defineQuery({
    name: 'approvals.list',
    summary: 'List the requests put to a person',
    route: 'GET /approvals',
    access: can.read,
    input: z.strictObject({
      ...paging,
      status: z
        .enum([...approvalStatus.options, 'ended'])
        .optional()
        .describe('`ended` is all but `pending`.'),
      kind: text(100).optional(),
    }),
    output: pageOf(approvalSchema),
    handler: ({ db, companyId }, { status, kind, ...page }) =>
      readPage(
        db
          .selectFrom('approvals')
          .selectAll()
          .where((row) => row.and({ companyId, kind, status: status === 'ended' ? undefined : status }))
          .$if(status === 'ended', (all) => all.where('status', '!=', 'pending')),
        page,
      ),
  }),
  defineQuery({
    name: 'approvals.get',
    summary: 'Read one request',
    route: 'GET /approvals/:id',
    access: can.read,
    input: z.strictObject({ id }),
    output: approvalSchema,
    handler: readApproval,
  }),
  defineCommand({
    name: 'approvals.approve',
    summary: "Approve a request's stated terms, once",
    route: 'POST /approvals/:id/approve',
    access: can.decide,
    subject: 'approval',
    input: z.strictObject({
      id,
      terms: z
        .record(text(100), text(100))
        .optional()
        .describe('For an order: a smaller `size`, another worst `price`, or both.'),
    }),
    output: approvalSchema,
    handler: (change, input) => decide(change, { ...input, status: 'approved' }),
  }),
  defineCommand({
    name: 'approvals.reject',
    summary: 'Reject a request, with a reason',
    route: 'POST /approvals/:id/reject',
    access: can.decide,
    subject: 'approval',
    input: z.strictObject({ id, reason: requiredText(2_000) }),
    output: approvalSchema,
    handler: (change, input) => decide(change, { ...input, status: 'rejected' }),
  }),
];
