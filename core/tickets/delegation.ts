import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import type { InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import { isBelow, isManager } from '../governance/org-chart.ts';
import { isBusy } from './queue.ts';
import { isBeingChecked, isClosed, type Ticket } from './ticket.ts';

// What an agent may do to a ticket. People are bound by none of it, but for `checkAssignee`'s first rules.

const SUB_TICKETS_MAX = 100;
export const OWN_REVIEWS_MAX = 10;

const forbidden = (message: string): Refusal => new Refusal('forbidden', message);

export const isByAgent = (change: Change): change is Change<AgentActor> => change.actor.kind === 'agent';

export function checkCandidate(agent: AgentActor, ticket: Pick<Ticket, 'assigneeId'> | undefined): void {
  if (agent.standing === 'staff' || ticket?.assigneeId === agent.id) return;
  throw forbidden('Until it is hired, an agent may touch only its own tickets and their sub-tickets.');
}

export async function checkAssignee(change: Change, assigneeId: string | null): Promise<void> {
  const { db, companyId, actor } = change;
  if (assigneeId === null || assigneeId === actor.id) return;
  const assignee = await db
    .selectFrom('agents')
    .select(['name', 'status', 'standing', 'runtime'])
    .$if(actor.kind === 'agent', (query) => query.select(isBusy.as('isBusy')))
    .where((row) => row.and({ companyId, id: assigneeId }))
    .executeTakeFirstOrThrow(() => invalidField('assigneeId', "is not one of this company's agents"));
  const { name } = assignee;
  if (assignee.status === 'fired') throw new Refusal('conflict', `${name} has been fired.`);
  if (actor.kind !== 'agent') return;

  if (assignee.standing !== 'staff' || !(await isBelow(change, assigneeId, actor.id))) {
    throw forbidden(
      `${name} is not in your line. An agent assigns tickets only to itself and to the staff below it.`,
    );
  }
  const obstacle =
    (assignee.runtime.kind === 'builtin' && 'runs built-in code, which does not work on tickets') ||
    (assignee.status === 'paused' && 'is paused') ||
    (assignee.isBusy && 'is busy with another ticket');
  if (!obstacle) return;
  throw new Refusal(
    'conflict',
    `${name} ${obstacle}. Choose an idle report, wait to be woken when one is free, or ask the board for a hire.`,
  );
}

async function isInItsLine(change: Change<AgentActor>, { assigneeId }: Ticket): Promise<boolean> {
  const { actor } = change;
  return assigneeId !== null && (assigneeId === actor.id || (await isBelow(change, assigneeId, actor.id)));
}

function childrenOf({ db }: InCompany, parentId: string): Promise<Pick<Ticket, 'status'>[]> {
  return db.selectFrom('tickets').select('status').where('parentId', '=', parentId).execute();
}

/** An open sub-ticket holds its parent back, so not every agent may add one. */
export async function checkParent(change: Change<AgentActor>, parent: Ticket): Promise<void> {
  if (parent.createdBy.id !== change.actor.id && !(await isInItsLine(change, parent))) {
    throw forbidden(
      'An agent may split only its own tickets, those it opened, and those of the staff below it.',
    );
  }
  if (isClosed(parent.status) || isBeingChecked(parent.status)) {
    throw new Refusal('conflict', `The parent ticket is ${parent.status}.`);
  }
  if ((await childrenOf(change, parent.id)).length >= SUB_TICKETS_MAX) {
    throw new Refusal('too_many', `An agent may split a ticket into at most ${SUB_TICKETS_MAX}.`);
  }
}

export async function checkStart(change: Change<AgentActor>, before: Ticket): Promise<void> {
  const { actor } = change;
  // One that it had in flight when it became a manager, or that a person put in its hands, it may finish.
  if (before.status === 'in_progress' && before.assigneeId === actor.id) return;
  if (!(await isManager(change, actor.id))) return;
  throw forbidden(
    'A manager does not work on tickets. Assign it to an idle report, split it into sub-tickets for them, or ask the board for a hire.',
  );
}

/** Otherwise an agent could fill the inbox with tickets of its own making. */
async function checkOwnReviews({ db, companyId, actor }: Change<AgentActor>): Promise<void> {
  const waiting = await db
    .selectFrom('tickets')
    .select('id')
    .where((row) => row.and({ companyId, status: 'in_review' }))
    .where(sql`created_by ->> 'id'`, '=', actor.id)
    .execute();
  if (waiting.length < OWN_REVIEWS_MAX) return;
  throw new Refusal(
    'too_many',
    `${OWN_REVIEWS_MAX} tickets that this agent opened already wait for a review.`,
  );
}

async function checkClosing(change: Change<AgentActor>, before: Ticket, after: Ticket): Promise<void> {
  const { actor } = change;
  const children = await childrenOf(change, before.id);
  const open = children.filter(({ status }) => !isClosed(status)).length;
  if (open > 0) throw new Refusal('conflict', `Its sub-tickets must close first: ${open} still open.`);
  if (after.status === 'cancelled') return;
  const isInItsHands = before.status === 'in_progress' && before.assigneeId === actor.id;
  const wasDelegated = children.some(({ status }) => status === 'done');
  if (isInItsHands || wasDelegated || after.needsReview || !(await isManager(change, actor.id))) return;
  throw forbidden(
    'A manager does not work on tickets, and closes one only when its sub-tickets are done. If it needed only a decision of yours, set needsReview as you close it, and a person will judge.',
  );
}

async function checkOwnership(change: Change<AgentActor>, before: Ticket, fields: string[]): Promise<void> {
  const { actor } = change;
  if (before.assigneeId === actor.id) return;
  const isTriage = before.assigneeId === null && fields.every((field) => field === 'assigneeId');
  const hasASay = before.createdBy.id === actor.id || isTriage || (await isInItsLine(change, before));
  if (hasASay && before.checkoutRunId === null) return;
  throw forbidden(
    'An agent may change only its own tickets and, while nobody is working on them, those it opened and those of the staff below it.',
  );
}

export async function checkUpdate(
  change: Change<AgentActor>,
  before: Ticket,
  changes: Partial<Ticket>,
): Promise<void> {
  const { actor } = change;
  const after = { ...before, ...changes };
  const isAuthor = before.createdBy.id === actor.id;
  checkCandidate(actor, before);
  await checkOwnership(change, before, Object.keys(changes));
  if (isBeingChecked(before.status)) {
    throw new Refusal('conflict', `The ticket is ${before.status}, and stays as it is until the verdict.`);
  }
  if (before.status === 'cancelled' && !isAuthor) throw new Refusal('conflict', 'The ticket is cancelled.');
  if (after.status === 'done' && after.needsReview && isAuthor) await checkOwnReviews(change);

  if (after.assigneeId !== before.assigneeId) {
    checkCandidate(actor, after);
    if (before.assigneeId !== null && !(await isInItsLine(change, before))) {
      throw forbidden('An agent may take a ticket only from the staff below it.');
    }
    if (after.assigneeId === null && !isAuthor) {
      throw forbidden('An agent may not drop a ticket. Set it to blocked, and say why in a comment.');
    }
  }
  if (changes.status === 'in_progress') {
    if (after.assigneeId !== actor.id) throw forbidden('Only its assignee may start a ticket.');
    await checkStart(change, before);
  }
  if (isClosed(after.status) && after.status !== before.status) await checkClosing(change, before, after);
}
