import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { checkReference, notFound, type InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import { agentSpend } from '../budgets/spend.ts';
import { stopRunOf } from '../runs/lifecycle.ts';
import { rescheduleHeartbeats } from '../wakes/heartbeats.ts';
import { lockForResume, wake } from '../wakes/wake.ts';
import type { Agent, newAgentSchema } from './agent.ts';
import type { Runtime } from './runtime.ts';

type NewAgent = z.output<typeof newAgentSchema>;

export function readAgent({ db, companyId }: InCompany, id: string): Promise<Agent> {
  return db
    .selectFrom('agents')
    .selectAll()
    .select(agentSpend)
    .where((row) => row.and({ companyId, id }))
    .executeTakeFirstOrThrow(notFound('agent'));
}

/** A command runs on the machine that all companies share, and can read any file that it names. */
function checkCommand({ actor }: Change, runtime: Runtime): void {
  if (runtime.kind !== 'process' || (actor.kind === 'person' && actor.operator)) return;
  throw new Refusal(
    'forbidden',
    "runtime: only the instance's operator may set the command that an agent runs",
  );
}

async function checkAgent(change: Change, agent: NewAgent): Promise<void> {
  const { roles } = change.core.registry;
  if (agent.runtime.kind === 'builtin' && !roles.has(agent.role)) {
    throw invalidField(
      'runtime',
      `is required, because only these roles are built in: ${[...roles.keys()].join(', ')}`,
    );
  }
  await checkReference(change, 'goalId', 'goals', agent.goalId);
  await checkReference(change, 'reportsTo', 'agents', agent.reportsTo);
}

async function checkReportingLine({ db, companyId }: Change, id: string, manager: string): Promise<void> {
  const agents = await db
    .selectFrom('agents')
    .select(['id', 'reportsTo'])
    .where('companyId', '=', companyId)
    .execute();
  const managers = new Map(agents.map((agent) => [agent.id, agent.reportsTo]));
  for (let above: string | null | undefined = manager; above; above = managers.get(above)) {
    if (above === id) throw invalidField('reportsTo', 'would make the agent report to itself');
  }
}

function storedForm(
  agent: NewAgent,
): Omit<NewAgent, 'runtime' | 'heartbeats'> & { runtime: string; heartbeats: string } {
  return { ...agent, runtime: JSON.stringify(agent.runtime), heartbeats: JSON.stringify(agent.heartbeats) };
}

/** The caller holds the company's lock, or has just created the company. */
export async function hireAgent(change: Change, agent: NewAgent, paused = false): Promise<Agent> {
  checkCommand(change, agent.runtime);
  await checkAgent(change, agent);
  const state = paused ? ({ status: 'paused', pausedFor: 'person' } as const) : {};
  const hired = await change.db
    .insertInto('agents')
    .values({ ...storedForm(agent), ...state, id: newId(), companyId: change.companyId })
    .returningAll()
    .executeTakeFirstOrThrow();
  if (hired.heartbeats.length > 0) await rescheduleHeartbeats(change);
  return { ...hired, spent: 0 };
}

/** The caller holds the company's lock. */
export async function updateAgent(change: Change, id: string, changes: Partial<NewAgent>): Promise<void> {
  const before = await readAgent(change, id);
  const { spent: _spent, ...agent } = { ...before, ...changes };
  if (!isDeepStrictEqual(agent.runtime, before.runtime)) checkCommand(change, agent.runtime);
  await checkAgent(change, agent);
  if (changes.reportsTo) await checkReportingLine(change, id, changes.reportsTo);
  await change.db.updateTable('agents').set(storedForm(agent)).where('id', '=', id).execute();
  if (changes.heartbeats) await rescheduleHeartbeats(change);
}

/** Ends its run, if it has one, and drops its waiting wakes. */
export async function pauseAgent(change: Change, id: string, pausedFor: Agent['pausedFor']): Promise<void> {
  const { role } = await change.db
    .updateTable('agents')
    .set({ status: 'paused', pausedFor })
    .where('id', '=', id)
    .returning('role')
    .executeTakeFirstOrThrow();
  await change.core.registry.roles.get(role)?.onStop?.(change, id);
  await change.db.deleteFrom('wakes').where('agentId', '=', id).execute();
  await stopRunOf(change, id);
  await rescheduleHeartbeats(change);
}

/** Wakes it if it has open tickets, since it slept through their wakes. */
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
  await rescheduleHeartbeats(change);
}
