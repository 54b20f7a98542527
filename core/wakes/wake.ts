import { sql, type RawBuilder } from 'kysely';
import { inChunks } from '#base/database/chunks.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { queueOf } from '../agents/roles.ts';
import type { Core } from '../core.ts';
import type { WakeReason } from '../runs/run.ts';
import { isDue, type Backoff } from './backoff.ts';

/** How many runs in a row may each be caused by the one before, so that two agents cannot loop for ever. */
export const WAKE_DEPTH_MAX = 8;

/** A wake that has waited this long may have lost its job. */
const RING_AGAIN_AFTER = sql<Date>`now() - interval '3 seconds'`;

export interface AgentJob {
  readonly companyId: string;
  readonly agentId: string;
  /** Set on a job from a heartbeat's scheduler, which has no wake row yet. */
  readonly heartbeat?: string;
}

/** Adds the job that makes a worker look at an agent's wakes. Jobs for one agent merge. */
async function ring(core: Core, agent: { id: string; companyId: string; role: string }): Promise<void> {
  const job: AgentJob = { companyId: agent.companyId, agentId: agent.id };
  const deduplication = { id: agent.id, keepLastIfActive: true };
  await core.queues.get(queueOf(core.registry, agent.role)).add('wake', job, { deduplication });
}

const resumeLockOf = (companyId: string): RawBuilder<unknown> =>
  sql`hashtextextended(${`resume:${companyId}`}, 0)`;

/**
 * Makes a resume take turns with changes that find an agent paused. Each of those then either commits before
 * the resume looks for waiting work, or sees the agent active and wakes it.
 */
export async function lockForResume({ db, companyId }: Change): Promise<void> {
  await sql`select pg_advisory_xact_lock(${resumeLockOf(companyId)})`.execute(db);
}

/** Wakes one agent, or all with a role but those on trial, once the change commits. Gives how many: only active ones wake. */
export async function wake(
  change: Change,
  who: { id: string } | { role: string },
  reasons: readonly WakeReason[],
  depth = change.actor.kind === 'agent' ? change.actor.depth + 1 : 0,
  backoff?: Backoff,
): Promise<number> {
  const { db, companyId, actor } = change;
  if (reasons.length === 0) return 0;
  const find = db
    .selectFrom('agents')
    .select(['id', 'companyId', 'role', 'status'])
    .where((row) => row.and({ ...who, companyId }))
    .$if('role' in who, (query) => query.where('standing', '<>', 'trial'));
  let named = await find.execute();
  if ('id' in who && named[0]?.status === 'paused') {
    await sql`select pg_advisory_xact_lock_shared(${resumeLockOf(companyId)})`.execute(db);
    named = await find.execute();
  }
  const agents = named.filter((agent) => agent.status === 'active' && agent.id !== actor.id);
  if (agents.length === 0) return 0;

  if (depth > WAKE_DEPTH_MAX) {
    for (const { id } of agents)
      change.record('wakes.drop', { subject: `agent:${id}`, data: { reasons, depth } });
    return 0;
  }
  const shared = { companyId, depth, byPerson: actor.kind === 'person', ...backoff };
  const rows = agents.flatMap((agent) =>
    reasons.map((why) => ({ id: newId(), agentId: agent.id, ...shared, ...why })),
  );
  await inChunks(rows, (chunk) => db.insertInto('wakes').values(chunk).execute());
  for (const agent of agents) change.afterCommit(() => ring(change.core, agent));
  return agents.length;
}

/** Restores the jobs of wakes that are still waiting, after a crash or a wiped queue. Given a company, even its newest. */
export async function ringWaitingWakes(core: Core, companyId?: string): Promise<void> {
  const waiting = await core.db
    .selectFrom('agents')
    .select(['id', 'companyId', 'role'])
    .where('id', 'in', (query) =>
      query
        .selectFrom('wakes')
        .select('agentId')
        .groupBy('agentId')
        .$call((all) =>
          companyId === undefined
            ? all.having((group) => group.fn.min('wakes.createdAt'), '<', RING_AGAIN_AFTER)
            : all.where('wakes.companyId', '=', companyId),
        )
        .having(isDue),
    )
    .where('id', 'not in', (query) =>
      query.selectFrom('runs').select('agentId').where('runs.status', '=', 'running'),
    )
    .orderBy((agent) =>
      agent
        .selectFrom('wakes')
        .select((wakes) => wakes.fn.min('wakes.createdAt').as('since'))
        .whereRef('agentId', '=', 'agents.id'),
    )
    .execute();
  for (const agent of waiting) await ring(core, agent);
}
