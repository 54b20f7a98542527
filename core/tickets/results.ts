import { sql, type SqlBool } from 'kysely';
import type { Change } from '../actions/change.ts';
import { isOffered } from '../actions/tools-offer.ts';
import { readAgent } from '../agents/staff.ts';
import { changedWorkspace } from '../workspaces/results.ts';
import type { FinishedRun } from './after-run.ts';

/** Marks the acting agent's run as one with a result. */
export async function noteResult({ db, actor }: Change): Promise<void> {
  if (actor.kind !== 'agent') return;
  await db
    .insertInto('runResults')
    .values({ runId: actor.runId, agentId: actor.id, productive: true })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/**
 * A role's own work is whatever only a role may do, so the core needs no list of a distribution's actions. What a
 * role's routine does in every run, such as reading feeds, is no tool, and earns the agent nothing.
 */
async function resultActions(change: Change, run: FinishedRun): Promise<string[]> {
  const { core, companyId } = change;
  const agent = await readAgent(change, run.agentId);
  const caller = { ...agent, kind: 'agent' as const, companyId, runId: run.id, depth: 0 };
  const hasRoutine = core.registry.roles.get(agent.role)?.routine !== undefined;
  const ofARole = core.registry.actions
    .values()
    .filter(
      ({ kind, access }) => kind !== 'query' && typeof access !== 'string' && access.agents === 'by-role',
    )
    .filter((action) => !hasRoutine || isOffered(core, caller, action));
  return [...ofARole.map(({ name }) => name), 'approvals.request'];
}

/** Whether the records show that a run produced something. What it said of itself plays no part. */
export async function hadResult(change: Change, run: FinishedRun): Promise<boolean> {
  const { db, companyId } = change;
  const { rows } = await sql<{ found: SqlBool }>`
    select exists (select from run_results where run_id = ${run.id}) or exists (
      select from audit_entries
      where chain_id = ${companyId} and actor_id = ${run.agentId} and action = any(${await resultActions(change, run)})
        and seq > (select min(seq) from audit_entries where chain_id = ${companyId} and subject = ${`run:${run.id}`})
    ) as found`.execute(db);
  return Boolean(rows[0]?.found) || (run.ticketId !== null && (await changedWorkspace(db, run.id)));
}
