import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { insertComment } from './comment.ts';
import { callAssignee, callForNextTicket, callManagerOfIdle, waitsOnSubTickets } from './queue.ts';
import { noteResult } from './results.ts';
import { askForReview, withdrawReview } from './review-request.ts';
import { isBeingChecked, isClosed, isQueued, nextDepth, readTicket, storedVerifier } from './ticket.ts';
import type { StoredTicket, TicketStatus } from './ticket.ts';
import { askForVerification, withdrawVerification } from './verification.ts';

/** How often a ticket is put to its assignee again, for being left unfinished or failing its verifier. */
export const ATTEMPTS_MAX = 5;

export type TicketChanges = Partial<Omit<StoredTicket, 'id' | 'companyId' | 'createdBy' | 'parentId'>>;

interface Circumstances {
  /** Of the wakes that follow, when the actor's own does not tell. */
  readonly depth?: number;
  /** Why its assignee is woken, if it returns to the queue. */
  readonly reason?: string;
}

const isFinished = (status: TicketStatus): boolean => status === 'done' || isBeingChecked(status);

/** Where changes really take a ticket: one that is finished stops at the first check that it has not passed. */
function outcomeOf(before: StoredTicket, changes: TicketChanges): StoredTicket {
  const after = { ...before, ...changes };
  const isReassigned = after.assigneeId !== before.assigneeId;
  if (isReassigned && changes.status === undefined && before.status === 'in_progress') after.status = 'todo';
  if (!isDeepStrictEqual(after.verifier, before.verifier)) after.verified = false;
  if (changes.checkoutRunId === undefined && (isReassigned || after.status !== 'in_progress'))
    after.checkoutRunId = null;
  if (!isFinished(after.status)) return { ...after, verified: false, reviewed: false };

  const status =
    after.verifier && !after.verified
      ? 'verifying'
      : after.needsReview && !after.reviewed
        ? 'in_review'
        : 'done';
  return { ...after, status, finishedBefore: true };
}

/** The database allows an agent one ticket in flight. One that only waits on its sub-tickets steps aside. */
async function makeRoomInFlight(change: Change, ticket: StoredTicket): Promise<void> {
  const other = await change.db
    .selectFrom('tickets')
    .select(['id', waitsOnSubTickets.as('isWaiting')])
    .where('assigneeId', '=', ticket.assigneeId)
    .where('status', '=', 'in_progress')
    .where('id', '<>', ticket.id)
    .executeTakeFirst();
  if (!other) return;
  if (!other.isWaiting) {
    throw new Refusal(
      'conflict',
      `An agent has one ticket in flight at a time. Finish or block ticket ${other.id} first.`,
    );
  }
  await change.db
    .updateTable('tickets')
    .set({ status: 'todo', checkoutRunId: null })
    .where('id', '=', other.id)
    .execute();
  change.record('tickets.update', { subject: `ticket:${other.id}`, data: { status: 'todo' } });
}

async function wakeThoseConcerned(
  change: Change,
  before: StoredTicket,
  ticket: StoredTicket,
  { depth, reason }: Required<Circumstances>,
): Promise<void> {
  const isReassigned = ticket.assigneeId !== before.assigneeId;
  if (isReassigned) await callAssignee(change, ticket, 'assigned');
  else if (isQueued(ticket.status) && ticket.status !== before.status)
    await callAssignee(change, ticket, reason, depth);

  const hasClosed = isClosed(ticket.status) && !isClosed(before.status);
  if (
    ticket.parentId !== null &&
    (hasClosed || (ticket.status === 'blocked' && before.status !== 'blocked'))
  ) {
    const parent = await readTicket(change, ticket.parentId);
    await callAssignee(change, parent, hasClosed ? 'sub-ticket-closed' : 'sub-ticket-blocked', depth);
  }
  if (before.assigneeId !== null && isQueued(before.status) && (isReassigned || !isQueued(ticket.status))) {
    await callForNextTicket(change, before.assigneeId);
    await callManagerOfIdle(change, before.assigneeId, depth);
  }
}

/** The one way in which a ticket changes, with all that follows. The caller holds the company's lock. */
export async function moveTicket(
  change: Change,
  before: StoredTicket,
  changes: TicketChanges,
  circumstances: Circumstances = {},
): Promise<StoredTicket> {
  const { db, actor } = change;
  const { id, createdBy: _createdBy, createdAt: _createdAt, ...after } = outcomeOf(before, changes);
  const { dueSince: _dueSince, dueDepth: _dueDepth, ...stored } = after;
  const isFirstFinish = after.finishedBefore && !before.finishedBefore;
  // Work handed back returns to the depth of whoever gave it, so that delegating many tickets is not a loop.
  const ownDepth = isFirstFinish && actor.kind === 'agent' ? Math.max(0, actor.depth - 1) : nextDepth(actor);
  const { depth = ownDepth, reason = 'reopened' } = circumstances;
  const isNewStage = after.status !== before.status || !isDeepStrictEqual(after.verifier, before.verifier);

  if (isNewStage && before.status === 'in_review') await withdrawReview(change, id);
  if (isNewStage && before.status === 'verifying') await withdrawVerification(change, id);
  if (after.status === 'in_progress') await makeRoomInFlight(change, { ...before, ...after });
  const ticket = await db
    .updateTable('tickets')
    .set({ ...stored, verifier: storedVerifier(after.verifier), updatedAt: new Date() })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow();
  if (isNewStage && ticket.status === 'in_review') await askForReview(change, ticket);
  if (isNewStage && ticket.status === 'verifying') await askForVerification(change, ticket, depth);

  const isDelegated = ![null, actor.id, before.assigneeId].includes(ticket.assigneeId);
  if (isDelegated || (isFirstFinish && (ticket.createdBy.id !== actor.id || ticket.status !== 'done')))
    await noteResult(change);
  await wakeThoseConcerned(change, before, ticket, { depth, reason });
  return ticket;
}

/** A move that no action of its own audits, with a comment that explains it on the ticket. */
export async function moveAndExplain(
  change: Change,
  before: StoredTicket,
  changes: TicketChanges,
  { comment, cause, ...circumstances }: Circumstances & { comment?: string; cause?: string },
): Promise<void> {
  if (comment !== undefined) await insertComment(change, before.id, comment);
  const { status } = await moveTicket(change, before, changes, circumstances);
  change.record('tickets.update', { subject: `ticket:${before.id}`, cause, data: { status, comment } });
}
