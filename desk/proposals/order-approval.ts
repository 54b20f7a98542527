import type { ApprovalKind } from '#core/approvals/approval.ts';
import { tellEngine } from '../engine/inbox.ts';

export const ORDER_APPROVAL_LIFE_MS = 10 * 60_000;

export const orderApproval: ApprovalKind = {
  name: 'order',
  levels: ['owner', 'trader'],
  // Approving sends nothing by itself: the gate judges the order again, on the book as it then stands.
  onApproved: (change, { subjectId }) => tellEngine(change, { kind: 'approved', proposalId: subjectId }),
  onRefused(change, { subjectId, decidedBy, reason }) {
    const denial = decidedBy
      ? { code: 'APPROVAL_REJECTED', message: `${decidedBy.name} rejected it: ${reason}` }
      : { code: 'APPROVAL_EXPIRED', message: 'Nobody decided in time.' };
    return tellEngine(change, { kind: 'dropped', proposalId: subjectId, denial });
  },
};
