import { sql, type SqlBool } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';

export const RUN_TOKEN_PREFIX = 'vigil_run_';

/** A run may act until it ends, its lease lapses or its agent is paused. */
const mayAct = sql<SqlBool>`runs.status = 'running' and lease_until > now() and agents.status = 'active'`;

export async function agentWithRunToken(db: Db, token: string): Promise<AgentActor | undefined> {
  const agent = await db
    .selectFrom('runs')
    .innerJoin('agents', 'agents.id', 'runs.agentId')
    .select([
      'agents.id',
      'name',
      'agents.companyId',
      'role',
      'standing',
      'goalId',
      'runs.id as runId',
      'depth',
    ])
    .where('tokenHash', '=', sha256Hex(token))
    .where(mayAct)
    .executeTakeFirst();
  return agent && { kind: 'agent', ...agent };
}

/**
 * Refuses a run that may no longer act: a token is checked before its request's body arrives, and built-in code
 * has none. In a transaction it also keeps the run from ending first, which would leave a checkout behind.
 */
export async function holdRun(db: Db, { runId }: AgentActor): Promise<void> {
  await db
    .selectFrom('runs')
    .innerJoin('agents', 'agents.id', 'runs.agentId')
    .select('runs.id')
    .where('runs.id', '=', runId)
    .where(mayAct)
    .forKeyShare('runs')
    .executeTakeFirstOrThrow(() => new Refusal('unauthenticated', 'The run has ended.'));
}
