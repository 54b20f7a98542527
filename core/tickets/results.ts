import { sql, type SqlBool } from 'kysely';
import type { Change } from '../actions/change.ts';
import type { Registry } from '../registry.ts';

/** Marks the acting agent's run as one with a result. */
export async function noteResult({ db, actor }: Change): Promise<void> {
  if (actor.kind !== 'agent') return;
  await db
    .insertInto('runResults')
    .values({ runId: actor.runId, agentId: actor.id, productive: true })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** A role's own work is whatever only a role may do, so the core needs no list of a distribution's actions. */
function resultActions({ actions }: Registry): string[] {
  const ofARole = actions
    .values()
    .filter(
      ({ kind, access }) => kind !== 'query' && typeof access !== 'string' && access.agents === 'by-role',
    );
  return [...ofARole.map(({ name }) => name), 'approvals.request'];
}

/** Whether the records show that a run produced something. What it said of itself plays no part. */
export async function hadResult(
  { core, db, companyId }: Change,
  run: { id: string; agentId: string },
): Promise<boolean> {
  const { rows } = await sql<{ found: SqlBool }>`
    select exists (select from run_results where run_id = ${run.id}) or exists (
      select from audit_entries
      where chain_id = ${companyId} and actor_id = ${run.agentId} and action = any(${resultActions(core.registry)})
        and seq > (select min(seq) from audit_entries where chain_id = ${companyId} and subject = ${`run:${run.id}`})
    ) as found`.execute(db);
  return Boolean(rows[0]?.found);
}
