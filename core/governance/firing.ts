import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { refOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import type { Agent } from '../agents/agent.ts';
import { readUnfiredAgent, stopAgent } from '../agents/staff.ts';
import { withdrawRequestsOf } from '../approvals/requests.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { copyNotes } from '../notes/notes.ts';
import { copySkills } from '../skills/library.ts';
import { handOverTickets } from '../tickets/hand-over.ts';
import { moveAndExplain } from '../tickets/move.ts';
import { readTicket } from '../tickets/ticket.ts';
import { rescheduleHeartbeats } from '../wakes/heartbeats.ts';

export interface Grounds {
  readonly reason: string;
  /** Such as `approval:<id>`. */
  readonly cause?: string;
}

async function endCandidaciesOf(change: Change, agent: Agent, cause: string | undefined): Promise<void> {
  const candidates = await change.db
    .selectFrom('agents')
    .select('id')
    .where('companyId', '=', change.companyId)
    .where('standing', '!=', 'staff')
    .where((row) => row('sponsorId', '=', agent.id).or('succeedsId', '=', agent.id))
    .execute();
  for (const { id } of candidates)
    await dismissCandidate(change, id, { reason: `${agent.name} was fired.`, cause });
}

/** A candidate's tickets were only a test of it, so nobody inherits them. */
async function cancelTicketsOf(
  change: Change,
  agentId: string,
  cause: string | undefined,
): Promise<string[]> {
  const open = await change.db
    .selectFrom('tickets')
    .select('id')
    .where('assigneeId', '=', agentId)
    .where('status', 'not in', ['done', 'cancelled'])
    .execute();
  for (const { id } of open)
    await moveAndExplain(change, await readTicket(change, id), { status: 'cancelled' }, { cause });
  return open.map(({ id }) => id);
}

/** Ends an agent's employment, and notes what went to whom so that it can be undone. Audits nothing itself. */
export async function removeFromPost(
  change: Change,
  agent: Agent,
  successorId: string | null,
  { reason, cause }: Grounds,
): Promise<void> {
  const { db, companyId } = change;
  const heirId = successorId ?? (agent.standing === 'staff' ? agent.reportsTo : null);
  await stopAgent(change, agent.id, { status: 'fired', pausedFor: null });
  await withdrawRequestsOf(change, agent.id, `${agent.name} was fired.`);
  await endCandidaciesOf(change, agent, cause);
  const reports = await db
    .updateTable('agents')
    .set({ reportsTo: heirId })
    .where((row) => row.and({ companyId, reportsTo: agent.id }))
    .where('status', '!=', 'fired')
    .returning('id')
    .execute();
  const ticketIds = await (agent.standing === 'staff'
    ? handOverTickets(change, agent.id, heirId)
    : cancelTicketsOf(change, agent.id, cause));
  await db
    .insertInto('firings')
    .values({
      id: newId(),
      companyId,
      agentId: agent.id,
      successorId,
      heirId,
      reportIds: reports.map(({ id }) => id),
      ticketIds,
      pausedFor: agent.pausedFor,
      reason,
      firedBy: JSON.stringify(refOf(change.actor)),
    })
    .execute();
}

/** Its reports and open tickets go to its manager, and its history stays. The caller holds the company's lock. */
export async function fireAgent(change: Change, id: string, grounds: Grounds): Promise<void> {
  const agent = await readUnfiredAgent(change, id);
  const { reason, cause } = grounds;
  change.record('agents.fire', { subject: `agent:${id}`, data: { reason }, cause });
  await removeFromPost(change, agent, null, grounds);
}

/** Ends a trial or a shadow. Does nothing when the candidate has been hired or dismissed already. */
export async function dismissCandidate(change: Change, id: string, grounds: Grounds): Promise<void> {
  const candidate = await change.db
    .selectFrom('agents')
    .select('id')
    .where((row) => row.and({ companyId: change.companyId, id }))
    .where('standing', '!=', 'staff')
    .where('status', '!=', 'fired')
    .executeTakeFirst();
  if (candidate) await fireAgent(change, id, grounds);
}

/** Gives one agent the other's post, and fires the other. The first keeps its own job description and runtime. */
export async function handOverPost(
  change: Change,
  from: Agent,
  toId: string,
  grounds: Grounds,
): Promise<void> {
  const { title, reportsTo, goalId, heartbeats, monthlyBudget, monthlyTokens } = from;
  await change.db
    .updateTable('agents')
    .set({
      title,
      reportsTo,
      goalId,
      heartbeats: JSON.stringify(heartbeats),
      monthlyBudget,
      monthlyTokens,
      standing: 'staff',
      sponsorId: null,
    })
    .where('id', '=', toId)
    .execute();
  await removeFromPost(change, from, toId, grounds);
  await copyNotes(change, from.id, toId);
  await copySkills(change, from.id, toId);
  await change.core.registry.roles.get(from.role)?.onReplace?.(change, from.id, toId);
  await rescheduleHeartbeats(change);
  await enforceBudgets(change);
}

/** Hires a successor in shadow in place of its incumbent. The caller holds the company's lock. */
export async function replaceAgent(
  change: Change,
  incumbentId: string,
  successorId: string,
  grounds: Grounds,
): Promise<void> {
  const incumbent = await readUnfiredAgent(change, incumbentId);
  const successor = await readUnfiredAgent(change, successorId);
  if (successor.standing !== 'shadow' || successor.succeedsId !== incumbentId) {
    throw new Refusal('conflict', `${successor.name} does not shadow ${incumbent.name}.`);
  }
  const { reason, cause } = grounds;
  change.record('agents.replace', { subject: `agent:${incumbentId}`, data: { successorId, reason }, cause });
  await handOverPost(change, incumbent, successorId, grounds);
}
