import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Agent } from '../agents/agent.ts';
import { lockCompany } from '../companies/company.ts';
import { holdRun } from '../runs/run-tokens.ts';

/** Whether an agent reports to a manager, directly or through others. Nobody is below itself. */
export async function isBelow(
  { db, companyId }: InCompany,
  agentId: string,
  managerId: string,
): Promise<boolean> {
  const { rows } = await sql`
    with recursive above (id) as (
      select reports_to from agents where company_id = ${companyId} and id = ${agentId}
      union
      select reports_to from agents join above using (id)
    )
    select 1 from above where id = ${managerId}`.execute(db);
  return rows.length > 0;
}

export async function isManager({ db, companyId }: InCompany, agentId: string): Promise<boolean> {
  const report = await db
    .selectFrom('agents')
    .select('id')
    .where((row) => row.and({ companyId, reportsTo: agentId, standing: 'staff' }))
    .where('status', '!=', 'fired')
    .limit(1)
    .executeTakeFirst();
  return report !== undefined;
}

/** Takes the company's lock, and refuses an agent that was paused or fired while it waited for that. */
export async function lockAsCaller(change: Change): Promise<void> {
  await lockCompany(change);
  if (change.actor.kind === 'agent') await holdRun(change.db, change.actor);
}

/** An agent has a say only over the staff in its own line. */
export async function requireInLine(change: Change, agent: Agent): Promise<void> {
  const { actor } = change;
  if (actor.kind !== 'agent') return;
  if (!(await isBelow(change, agent.id, actor.id))) {
    throw new Refusal('forbidden', `${agent.name} does not report to you, directly or through others.`);
  }
  if (agent.standing !== 'staff') throw new Refusal('conflict', `${agent.name} is not yet hired.`);
}
