import type { Change } from '../actions/change.ts';
import { callAssignee } from './queue.ts';
import { isBeingChecked, readTicket } from './ticket.ts';

/**
 * Gives an agent's open tickets to another, or to nobody, and returns their ids.
 * The caller holds the company's lock, and has already made the heir active.
 */
export async function handOverTickets(
  change: Change,
  fromId: string,
  toId: string | null,
): Promise<string[]> {
  const { db, companyId } = change;
  const moved = await db
    .updateTable('tickets')
    .set((row) => ({
      assigneeId: toId,
      // The heir may have a ticket in flight already, or be a manager.
      status: row
        .case('status')
        .when('in_progress')
        .then('todo' as const)
        .else(row.ref('status'))
        .end(),
      checkoutRunId: null,
      attempts: 0,
      updatedAt: new Date(),
    }))
    .where((row) => row.and({ companyId, assigneeId: fromId }))
    .where('status', 'not in', ['done', 'cancelled'])
    .returningAll()
    .execute();
  for (const ticket of moved) {
    change.record('tickets.handOver', { subject: `ticket:${ticket.id}`, data: { fromId, toId } });
    if (isBeingChecked(ticket.status)) continue;
    if (toId !== null) await callAssignee(change, ticket, 'assigned');
    else if (ticket.parentId !== null)
      await callAssignee(change, await readTicket(change, ticket.parentId), 'sub-ticket-blocked');
  }
  return moved.map(({ id }) => id);
}
