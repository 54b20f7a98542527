import type { InCompany } from '../actions/lookup.ts';
import type { WakeReason } from '../runs/run.ts';

/** The one ticket that a run is for: that in flight, else one that woke it, else the oldest that waits. */
export async function ticketInFocus(
  { db }: InCompany,
  agentId: string,
  wakes: readonly WakeReason[],
): Promise<string | null> {
  const open = await db
    .selectFrom('tickets')
    .select(['id', 'status'])
    .where('assigneeId', '=', agentId)
    .where('status', 'in', ['todo', 'in_progress'])
    .orderBy('id')
    .execute();
  const causes = new Set(wakes.map(({ cause }) => cause));
  const chosen =
    open.find(({ status }) => status === 'in_progress') ??
    open.find(({ id }) => causes.has(`ticket:${id}`)) ??
    open[0];
  return chosen?.id ?? null;
}
