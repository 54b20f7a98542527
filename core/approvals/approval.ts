import { z } from 'zod';
import { actorRefSchema, type PersonActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';
import type { AccessLevel } from '../actions/permissions.ts';

export const approvalStatus = z.enum(['pending', 'approved', 'rejected', 'expired', 'voided']);
export type ApprovalStatus = z.output<typeof approvalStatus>;

export const approvalSchema = z
  .object({
    id,
    kind: z.string().describe('Such as `order`, `budget` or `hire`.'),
    subjectId: id.describe('The proposal, agent or company that it is about.'),
    summary: z.string(),
    terms: z.record(z.string(), z.unknown()).describe('Exactly what approving allows.'),
    rationale: z.string().nullable().describe("The asker's own words, which nothing has checked."),
    status: approvalStatus,
    requestedBy: actorRefSchema,
    decidedBy: actorRefSchema.nullable(),
    reason: z.string().nullable().describe('Why it was rejected or voided.'),
    createdAt: time,
    expiresAt: time,
    decidedAt: time.nullable(),
  })
  .meta({ id: 'Approval' });

export type Approval = z.output<typeof approvalSchema>;

export interface ApprovalKind {
  readonly name: string;
  /** Who may decide. */
  readonly levels: readonly AccessLevel[];
  /** A restore leaves it pending, since to grant it twice does no harm. */
  readonly outlivesRestore?: boolean;
  /** Where a person may approve other terms than those asked for: checks the changes, and restates the request. */
  amend?(
    change: Change,
    approval: Approval,
    changes: Record<string, unknown>,
  ): Promise<Pick<Approval, 'summary' | 'terms'>>;
  /** Carries out the terms, in the transaction that records the decision. */
  onApproved(change: Change<PersonActor>, approval: Approval): Promise<void>;
  /** When it is rejected or expires, or is withdrawn because its asker or its subject was fired. */
  onRefused?(change: Change, approval: Approval): Promise<void>;
}
