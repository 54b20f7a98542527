import type { Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import type { Agent } from '../agents/agent.ts';
import { readAgent } from '../agents/staff.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { wakeForUnreadMessages } from '../messages/delivery.ts';
import { checkModel } from '../meter/models.ts';
import { callAssignee } from '../tickets/queue.ts';
import { isBeingChecked } from '../tickets/ticket.ts';
import { rescheduleHeartbeats } from '../wakes/heartbeats.ts';
import { handOverPost } from './firing.ts';
import { isBelow } from './org-chart.ts';

type Firing = Selectable<Tables['firings']>;

function firingInForce({ db, companyId }: Change, agentId: string): Promise<Firing | undefined> {
  return db
    .selectFrom('firings')
    .selectAll()
    .where((row) => row.and({ companyId, agentId }))
    .where('undoneAt', 'is', null)
    .executeTakeFirst();
}

/** An agent, or if it has been fired, whoever has come to hold what it left `to` another. */
async function holderAfter(
  change: Change,
  id: string | null,
  to: 'heirId' | 'successorId',
): Promise<string | null> {
  const firing = id === null ? undefined : await firingInForce(change, id);
  return firing ? holderAfter(change, firing[to], to) : id;
}

/** A report that a person has moved since stays where it is. */
async function takeBackReports(change: Change, firing: Firing, heirId: string | null): Promise<void> {
  for (const id of firing.reportIds) {
    const { status, reportsTo } = await readAgent(change, id);
    if (status === 'fired' || reportsTo !== heirId || (await isBelow(change, firing.agentId, id))) continue;
    await change.db.updateTable('agents').set({ reportsTo: firing.agentId }).where('id', '=', id).execute();
  }
}

/** A ticket that has been closed, given to another or taken up since stays where it is. */
async function takeBackTickets(change: Change, firing: Firing, heirId: string | null): Promise<void> {
  if (firing.ticketIds.length === 0) return;
  const { agentId } = firing;
  const returned = await change.db
    .updateTable('tickets')
    .set((row) => ({
      assigneeId: agentId,
      status: row
        .case()
        .when('status', '=', 'in_progress')
        .then('todo' as const)
        .else(row.ref('status'))
        .end(),
      attempts: 0,
      updatedAt: new Date(),
    }))
    .where('id', 'in', firing.ticketIds)
    .where('assigneeId', 'is not distinct from', heirId)
    .where('status', 'not in', ['done', 'cancelled'])
    .where('checkoutRunId', 'is', null)
    .returning(['id', 'assigneeId', 'status'])
    .execute();
  for (const ticket of returned) {
    change.record('tickets.handOver', {
      subject: `ticket:${ticket.id}`,
      data: { fromId: heirId, toId: agentId },
    });
    if (!isBeingChecked(ticket.status)) await callAssignee(change, ticket, 'assigned');
  }
}

/** The successor that must make way, if it is still on the staff. */
async function successorInPost(change: Change, agent: Agent, firing: Firing): Promise<Agent | undefined> {
  const holderId = await holderAfter(change, firing.successorId, 'successorId');
  if (holderId === null) return undefined;
  const holder = await readAgent(change, holderId);
  if (holderId === firing.successorId) return holder;
  throw new Refusal(
    'conflict',
    `The post of ${agent.name} has changed hands again, and ${holder.name} holds it. Undo the later swaps first.`,
  );
}

/** Undoes a firing. After a swap, the successor is fired in its turn. The caller holds the company's lock. */
export async function reinstateAgent(change: Change, id: string): Promise<void> {
  const { db } = change;
  const agent = await readAgent(change, id);
  const firing = await firingInForce(change, id);
  if (!firing) throw new Refusal('conflict', `${agent.name} has not been fired.`);
  if (agent.standing !== 'staff') throw new Refusal('conflict', `${agent.name} was never hired.`);
  const successor = await successorInPost(change, agent, firing);
  const heirId = await holderAfter(change, firing.heirId, 'heirId');
  const reportsTo = await holderAfter(change, agent.reportsTo, 'heirId');
  // Its budget is looked at afresh. Any other pause still stands.
  const pausedFor = firing.pausedFor === 'budget' ? null : firing.pausedFor;
  if (pausedFor === null) await checkModel(change, agent.runtime);

  await db.updateTable('firings').set({ undoneAt: new Date() }).where('id', '=', firing.id).execute();
  await db
    .updateTable('agents')
    .set({ status: pausedFor ? 'paused' : 'active', pausedFor, reportsTo })
    .where('id', '=', id)
    .execute();
  await wakeForUnreadMessages(change, id);
  if (successor) {
    const reason = `${agent.name} was reinstated.`;
    change.record('agents.fire', { subject: `agent:${successor.id}`, data: { reason } });
    return handOverPost(change, successor, id, { reason });
  }
  await takeBackReports(change, firing, heirId);
  await takeBackTickets(change, firing, heirId);
  await rescheduleHeartbeats(change);
  await enforceBudgets(change);
}
