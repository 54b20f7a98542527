import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import { agentSpend } from '../budgets/spend.ts';
import { checkAgent, checkReach } from '../governance/checks.ts';
import { isBelow } from '../governance/org-chart.ts';
import { recordVersion, type Revision } from '../governance/versions.ts';
import { wakeForUnreadMessages } from '../messages/delivery.ts';
import { checkModel } from '../meter/models.ts';
import { stopRunOf } from '../runs/lifecycle.ts';
import type { WakeReason } from '../runs/run.ts';
import { rescheduleHeartbeats } from '../wakes/heartbeats.ts';
import { lockForResume, wake } from '../wakes/wake.ts';
import type { Agent, NewAgent } from './agent.ts';

export function readAgent({ db, companyId }: InCompany, id: string): Promise<Agent> {
  return db
    .selectFrom('agents')
    .selectAll()
    .select(agentSpend)
    .where((row) => row.and({ companyId, id }))
    .executeTakeFirstOrThrow(notFound('agent'));
}

/** For a change that makes no sense for an agent that has left. */
export async function readUnfiredAgent(company: InCompany, id: string): Promise<Agent> {
  const agent = await readAgent(company, id);
  if (agent.status === 'fired') throw new Refusal('conflict', `${agent.name} has been fired.`);
  return agent;
}

type Placing = Partial<Pick<Agent, 'status' | 'pausedFor' | 'standing' | 'sponsorId' | 'succeedsId'>>;

/** Checks nothing. */
export async function insertAgent(
  change: Change,
  agent: NewAgent & Placing,
  revision?: Revision,
): Promise<Agent> {
  const inserted = await change.db
    .insertInto('agents')
    .values({
      ...agent,
      id: newId(),
      companyId: change.companyId,
      runtime: JSON.stringify(agent.runtime),
      heartbeats: JSON.stringify(agent.heartbeats),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await recordVersion(change, inserted.id, agent.jobDescription, revision);
  if (agent.heartbeats.length > 0) await rescheduleHeartbeats(change);
  return readAgent(change, inserted.id);
}

/**
 * The caller holds the company's lock, or has just created the company. An agent that starts paused may name a
 * model provider that the company has yet to add: resuming it checks that.
 */
export async function hireAgent(change: Change, agent: NewAgent, paused = false): Promise<Agent> {
  checkReach(change, agent.runtime);
  await checkAgent(change, agent);
  if (paused) return insertAgent(change, { ...agent, status: 'paused', pausedFor: 'person' });
  await checkModel(change, agent.runtime);
  return insertAgent(change, agent);
}

/** The caller holds the company's lock. */
export async function updateAgent(
  change: Change,
  id: string,
  changes: Partial<Omit<NewAgent, 'role'>>,
  revision?: Revision,
): Promise<void> {
  const before = await readUnfiredAgent(change, id);
  const { runtime, heartbeats, reportsTo, jobDescription } = changes;
  if (runtime && !isDeepStrictEqual(runtime, before.runtime)) {
    checkReach(change, runtime, before.runtime);
    await checkModel(change, runtime);
  }
  await checkAgent(change, { ...before, ...changes });
  if (reportsTo && (reportsTo === id || (await isBelow(change, reportsTo, id)))) {
    throw invalidField('reportsTo', 'would make the agent report to itself');
  }
  await change.db
    .updateTable('agents')
    .set({
      ...changes,
      id,
      runtime: runtime && JSON.stringify(runtime),
      heartbeats: heartbeats && JSON.stringify(heartbeats),
    })
    .where('id', '=', id)
    .execute();
  if (jobDescription !== undefined) await recordVersion(change, id, jobDescription, revision);
  if (heartbeats) await rescheduleHeartbeats(change);
}

/** Ends its run, if it has one, and drops its waiting wakes. One that was fired stays so. */
export async function stopAgent(
  change: Change,
  id: string,
  state: Pick<Agent, 'status' | 'pausedFor'>,
): Promise<void> {
  const stopped = await change.db
    .updateTable('agents')
    .set(state)
    .where('id', '=', id)
    .where('status', '!=', 'fired')
    .returning('role')
    .executeTakeFirst();
  if (!stopped) return;
  await change.core.registry.roles.get(stopped.role)?.onStop?.(change, id);
  await change.db.deleteFrom('wakes').where('agentId', '=', id).execute();
  await stopRunOf(change, id);
  await rescheduleHeartbeats(change);
}

export function pauseAgent(change: Change, id: string, pausedFor: Agent['pausedFor']): Promise<void> {
  return stopAgent(change, id, { status: 'paused', pausedFor });
}

/** Its requests that were approved since its last run began. */
async function unheardApprovals({ db }: Change, id: string): Promise<WakeReason[]> {
  const lastStart = sql<Date>`(select started_at from runs where agent_id = ${id} order by id desc limit 1)`;
  const approved = await db
    .selectFrom('approvals')
    .select('id')
    .where((row) => row.and({ askerId: id, status: 'approved' }))
    .where('decidedAt', '>', lastStart)
    .execute();
  return approved.map((approval) => ({ reason: 'approved', cause: `approval:${approval.id}` }));
}

/** Wakes it if it has open tickets, newly approved requests or unread messages, since it slept through their wakes. */
export async function resumeAgent(change: Change, id: string): Promise<void> {
  await lockForResume(change);
  await change.db
    .updateTable('agents')
    .set({ status: 'active', pausedFor: null })
    .where('id', '=', id)
    .execute();
  const ticket = await change.db
    .selectFrom('tickets')
    .select('id')
    .where('assigneeId', '=', id)
    .where('status', 'in', ['todo', 'in_progress'])
    .limit(1)
    .executeTakeFirst();
  if (ticket) await wake(change, { id }, [{ reason: 'resumed', cause: `ticket:${ticket.id}` }]);
  await wake(change, { id }, await unheardApprovals(change, id));
  await wakeForUnreadMessages(change, id);
  await rescheduleHeartbeats(change);
}
