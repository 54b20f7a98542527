import { sql, type SqlBool } from 'kysely';
import type { Db } from '#base/database/database.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { ATTEMPTS_MAX, moveAndExplain } from './move.ts';
import { callAssignee, inFlight, waitsForAReport, workable } from './queue.ts';
import { readTicket } from './ticket.ts';

const quietSince = sql<Date>`now() - interval '10 minutes'`;

const lastRunEnd = sql<Date>`coalesce((
  select coalesce(finished_at, now()) from runs where runs.agent_id = assignee.id and not idle order by runs.id desc limit 1
), assignee.created_at)`;

/** An approval will wake it, and a rejection must leave it asleep. */
const waitsOnBoard = sql<SqlBool>`exists (
  select from approvals where asker_id = assignee.id
    and (approvals.status = 'pending' or approvals.status = 'rejected' and decided_at > ${lastRunEnd})
)`;

/** For each agent that has work and nothing that will wake it, the ticket that it should be on. */
function findStalled(
  db: Db,
  agentId?: string,
): Promise<{ id: string; companyId: string; agentId: string }[]> {
  return db
    .selectFrom('tickets')
    .innerJoin('agents as assignee', 'assignee.id', 'tickets.assigneeId')
    .distinctOn('assignee.id')
    .select(['tickets.id', 'tickets.companyId', 'assignee.id as agentId'])
    .where((row) => row.and({ 'assignee.id': agentId, 'assignee.status': 'active' }))
    .where(workable)
    .where(
      sql<SqlBool>`assignee.runtime ->> 'kind' <> 'builtin' and not ${waitsForAReport}
        and not exists (select from wakes where wakes.agent_id = assignee.id)
        and ${lastRunEnd} < ${quietSince} and not ${waitsOnBoard}`,
    )
    .orderBy('assignee.id')
    .orderBy(inFlight, 'desc')
    .orderBy('tickets.id')
    .execute();
}

async function remind(change: Change, agentId: string): Promise<void> {
  await lockCompany(change);
  const [stalled] = await findStalled(change.db, agentId);
  if (!stalled) return;
  const ticket = await readTicket(change, stalled.id);
  if (ticket.attempts >= ATTEMPTS_MAX) {
    const comment = `Its assignee was put to this ${ATTEMPTS_MAX} more times and did not finish it, so it is set aside.`;
    await moveAndExplain(change, ticket, { status: 'blocked' }, { comment });
    return;
  }
  const attempts = ticket.attempts + 1;
  await change.db.updateTable('tickets').set({ attempts }).where('id', '=', ticket.id).execute();
  change.record('tickets.remind', { subject: `ticket:${ticket.id}`, data: { attempts } });
  await callAssignee(change, ticket, 'unfinished');
}

/** A ticket that its agent left unfinished is put to it again, and in the end blocked, so that none lies unseen. */
export async function remindOfStalledTickets(core: Core): Promise<void> {
  for (const { companyId, agentId } of await findStalled(core.db)) {
    await makeChange(core, companyId, systemActor('Scheduler'), (change) => remind(change, agentId));
  }
}
