import type { Change } from '../actions/change.ts';
import { wake } from '../wakes/wake.ts';

/**
 * Gives an agent's open tickets to another, or to nobody, and returns their ids.
 * The caller holds the company's lock, and has already made the successor active.
 */
export async function handOverTickets(
  change: Change,
  fromId: string,
  toId: string | null,
): Promise<string[]> {
  const moved = await change.db
    .updateTable('tickets')
    .set({ assigneeId: toId, checkoutRunId: null, updatedAt: new Date() })
    .where((row) => row.and({ companyId: change.companyId, assigneeId: fromId }))
    .where('status', 'not in', ['done', 'cancelled'])
    .returning('id')
    .execute();
  for (const { id } of moved)
    change.record('tickets.handOver', { subject: `ticket:${id}`, data: { fromId, toId } });
  const reasons = moved.map(({ id }) => ({ reason: 'assigned', cause: `ticket:${id}` }));
  if (toId !== null) await wake(change, { id: toId }, reasons);
  return moved.map(({ id }) => id);
}
