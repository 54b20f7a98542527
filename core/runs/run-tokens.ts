import { sql } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import type { AgentActor } from '../actions/actor.ts';

export const RUN_TOKEN_PREFIX = 'vigil_run_';

/** A run's token stops working when the run ends, its lease lapses or its agent is paused. */
export async function agentWithRunToken(db: Db, token: string): Promise<AgentActor | undefined> {
  const agent = await db
    .selectFrom('runs')
    .innerJoin('agents', 'agents.id', 'runs.agentId')
    .select(['agents.id', 'name', 'agents.companyId', 'role', 'goalId', 'runs.id as runId', 'depth'])
    .where('tokenHash', '=', sha256Hex(token))
    .where('runs.status', '=', sql.lit('running'))
    .where('leaseUntil', '>', sql<Date>`now()`)
    .where('agents.status', '=', 'active')
    .executeTakeFirst();
  return agent && { kind: 'agent', ...agent };
}
