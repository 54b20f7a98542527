import { sql, type SqlBool } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';
import type { WakeReason } from '../runs/run.ts';
import { inFlight, owedATurn, queued, workable } from './queue.ts';

/** The one ticket that a run is for: that in flight, else one that woke it, else the oldest that waits. */
export async function ticketInFocus(
  { db }: InCompany,
  agentId: string,
  wakes: readonly WakeReason[],
): Promise<string | null> {
  // Most runs have no ticket, and this is much cheaper to plan than the choice.
  const first = db
    .selectFrom('tickets')
    .select('id')
    .where('assigneeId', '=', agentId)
    .where(queued)
    .limit(1);
  if (!(await first.executeTakeFirst())) return null;

  const causes = wakes.flatMap(({ cause }) => (cause?.startsWith('ticket:') ? [cause] : []));
  const wokeIt = sql<SqlBool>`('ticket:' || tickets.id = any(${causes}::text[]))`;
  const chosen = await first
    .where((row) => row.or([wokeIt, owedATurn, workable]))
    .orderBy(inFlight, 'desc')
    .orderBy(wokeIt, 'desc')
    .orderBy(owedATurn, 'desc')
    .orderBy('id')
    .executeTakeFirst();
  return chosen?.id ?? null;
}
