import { Refusal } from '#base/errors.ts';
import { can } from '../actions/permissions.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { moveAndExplain } from './move.ts';
import { REVIEW_KIND } from './review-request.ts';
import { readTicket } from './ticket.ts';

export const ticketReview: ApprovalKind = {
  name: REVIEW_KIND,
  levels: can.writeTickets.levels,
  async onApproved(change, { id, subjectId }) {
    const ticket = await readTicket(change, subjectId);
    if (ticket.status !== 'in_review') throw new Refusal('conflict', `The ticket is now ${ticket.status}.`);
    await moveAndExplain(change, ticket, { reviewed: true }, { cause: `approval:${id}` });
  },
  async onRefused(change, { id, subjectId, status, reason }) {
    const ticket = await readTicket(change, subjectId);
    if (ticket.status !== 'in_review') return;
    const cause = `approval:${id}`;
    if (status === 'expired') {
      const comment = 'Nobody reviewed this in time. A person can still close it, or send it back.';
      await moveAndExplain(change, ticket, { status: 'blocked' }, { comment, cause });
    } else {
      const why = { comment: `Sent back: ${reason}`, cause, reason: 'sent-back' };
      await moveAndExplain(change, ticket, { status: 'todo', attempts: 0 }, why);
    }
  },
};
