import { sql } from 'kysely';
import { newId } from '#base/ids.ts';
import { systemActor, type AgentActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { canCost } from '../agents/runtime.ts';
import type { Core } from '../core.ts';
import type { WakeReason } from '../runs/run.ts';
import { isBackingOff } from './backoff.ts';
import { wake, type AgentJob } from './wake.ts';

/** A timer only asks whether there is work. Any other wake is itself the work. */
export const isTimer = ({ reason }: WakeReason): boolean => reason === 'heartbeat';

/**
 * Whether a timer is worth a model call: the agent has a ticket that it can get on with, or its role has found
 * something new. One that waits for its sub-tickets or for the board is woken when they answer.
 */
export async function hasWork(core: Core, actor: AgentActor): Promise<boolean> {
  const { db } = core;
  const { rows } = await sql<{ hasTicket: boolean; since: Date | null }>`
    select exists (
        select from tickets own where assignee_id = ${actor.id} and status in ('todo', 'in_progress')
          and not exists (
            select from tickets where parent_id = own.id and status not in ('done', 'cancelled')
              and assignee_id is distinct from own.assignee_id)
      ) and not exists (select from approvals where asker_id = ${actor.id} and status = 'pending') as has_ticket,
      (select started_at from runs where agent_id = ${actor.id} and status = 'succeeded' and not idle
        order by id desc limit 1) as since`.execute(db);
  const { hasTicket, since } = rows[0]!;
  if (hasTicket) return true;
  const role = core.registry.roles.get(actor.role);
  return (
    (await role?.hasWork?.({ core, db, companyId: actor.companyId, actor }, since ?? undefined)) ?? false
  );
}

async function reasonFor(core: Core, agentId: string, timer: string): Promise<string | undefined> {
  const agent = await core.db
    .selectFrom('agents')
    .select(['id', 'companyId', 'name', 'role', 'standing', 'goalId', 'runtime', 'heartbeats'])
    .where('id', '=', agentId)
    .executeTakeFirst();
  if (!agent) return undefined;
  const { runtime, heartbeats, ...who } = agent;
  if (!canCost(runtime)) return 'heartbeat';
  if (heartbeats.some((each) => each.name === timer && 'evenIfIdle' in each && each.evenIfIdle))
    return 'scheduled';
  // A routine needs a run to act in, and that run then looks for work.
  if (core.registry.roles.get(who.role)?.routine && who.standing === 'staff') return 'heartbeat';
  if (await isBackingOff(core.db, agentId)) return undefined;
  // No such run exists, so this actor can read and cannot change anything.
  const reader: AgentActor = { kind: 'agent', ...who, runId: newId(), depth: 0 };
  // If the check fails, the run repeats it, and fails where a person will see it.
  return (await hasWork(core, reader).catch(() => true)) ? 'heartbeat' : undefined;
}

/** Wakes the agent of a timer that has fired, unless that would only pay to learn that there is nothing to do. */
export async function beat(core: Core, { companyId, agentId }: AgentJob, timer: string): Promise<void> {
  const reason = await reasonFor(core, agentId, timer);
  if (reason === undefined) return;
  await makeChange(core, companyId, systemActor('Scheduler'), (change) =>
    wake(change, { id: agentId }, [{ reason, cause: `heartbeat:${timer}` }]),
  );
}
