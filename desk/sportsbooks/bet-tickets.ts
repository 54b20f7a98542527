import type { Change } from '#core/actions/change.ts';
import { raiseTicket } from '#core/tickets/ticket.ts';

export function openBetTicket(
  change: Change,
  betId: string,
  { title, body }: { title: string; body: string },
): Promise<string> {
  return raiseTicket(change, { title: title.slice(0, 200).toWellFormed(), body }, `bet:${betId}`);
}

/** One that a person has already closed stays as they left it. */
export async function closeBetTicket(
  change: Change,
  bet: { id: string; ticketId: string | null },
  status: 'done' | 'cancelled',
): Promise<void> {
  const closed = await change.db
    .updateTable('tickets')
    .set({ status, checkoutRunId: null, updatedAt: new Date() })
    .where('id', '=', bet.ticketId)
    .where('status', 'not in', ['done', 'cancelled'])
    .returning('id')
    .executeTakeFirst();
  if (closed)
    change.record('tickets.update', {
      subject: `ticket:${closed.id}`,
      cause: `bet:${bet.id}`,
      data: { status },
    });
}
