import { sql } from 'kysely';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import { notify } from '#base/database/notifications.ts';
import { newId } from '#base/ids.ts';
import { systemActor, type AgentActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import type { Runtime } from '../agents/runtime.ts';
import type { Core } from '../core.ts';
import { ticketInFocus } from '../tickets/focus.ts';
import { wake, type AgentJob } from '../wakes/wake.ts';
import { RUN_TOKEN_PREFIX } from './run-tokens.ts';
import type { RunStatus, WakeReason } from './run.ts';

export const RUN_LEASE_MS = 15_000;

const scheduler = systemActor('Scheduler');
const leaseEnd = sql<Date>`now() + ${RUN_LEASE_MS} * interval '1 millisecond'`;

export interface StartedRun {
  readonly actor: AgentActor;
  readonly token: string;
  readonly runtime: Runtime;
  readonly timeoutSeconds: number;
  readonly wakes: readonly WakeReason[];
  /** The ticket whose workspace and conversation it has. */
  readonly ticketId: string | null;
}

export interface RunEnding {
  readonly status: Exclude<RunStatus, 'running'>;
  readonly summary: string;
  /** Ties the run's log to the audit chain. */
  readonly logHash?: string;
  /** The agent was stopped through no fault of its own, so it should be woken again. */
  readonly interrupted?: boolean;
}

export const stopTopicOf = (agentId: string): string => `stop-run:${agentId}`;

/** Has whichever worker is running the agent renew its lease now, and so learn at once that it must stop. */
export function stopRunOf(change: Change, agentId: string): Promise<void> {
  return notify(change.db, stopTopicOf(agentId));
}

async function claimWakes({ db }: Change, agentId: string): Promise<{ wakes: WakeReason[]; depth: number }> {
  const claimed = await db
    .deleteFrom('wakes')
    .where('agentId', '=', agentId)
    .returning(['id', 'reason', 'cause', 'depth'])
    .execute();
  claimed.sort((left, right) => (left.id < right.id ? -1 : 1));
  const distinct = new Map(claimed.map(({ reason, cause }) => [`${reason} ${cause}`, { reason, cause }]));
  // One fresh cause is enough to show that the run is not merely part of a loop.
  const depth = claimed.reduce((least, each) => Math.min(least, each.depth), Infinity);
  return { wakes: [...distinct.values()], depth };
}

/** Starts a run that claims all of an agent's waiting wakes, unless there are none or it is already running. */
export function startRun(
  core: Core,
  { companyId, agentId }: AgentJob,
  workerId: string,
): Promise<StartedRun | undefined> {
  return makeChange(core, companyId, scheduler, async (change) => {
    const { db } = change;
    const agent = await db
      .selectFrom('agents')
      .selectAll()
      .where('id', '=', agentId)
      .forNoKeyUpdate()
      .executeTakeFirst();
    const running = await db
      .selectFrom('runs')
      .select('id')
      .where('agentId', '=', agentId)
      .where('status', '=', sql.lit('running'))
      .executeTakeFirst();
    if (!agent || running) return undefined;
    const { wakes, depth } = await claimWakes(change, agentId);
    if (wakes.length === 0 || agent.status !== 'active') return undefined;

    const { name, role, standing, goalId, runtime, timeoutSeconds } = agent;
    const actor: AgentActor = {
      kind: 'agent',
      id: agentId,
      name,
      companyId,
      role,
      standing,
      goalId,
      runId: newId(),
      depth,
    };
    const ticketId = await ticketInFocus(change, agentId, wakes);
    const token = newToken(RUN_TOKEN_PREFIX);
    await db
      .insertInto('runs')
      .values({
        id: actor.runId,
        companyId,
        agentId,
        ticketId,
        wakes: JSON.stringify(wakes),
        depth,
        tokenHash: sha256Hex(token),
        workerId,
        leaseUntil: leaseEnd,
        deadlineAt: sql`now() + ${timeoutSeconds} * interval '1 second'`,
      })
      .execute();
    change.record('runs.start', {
      subject: `run:${actor.runId}`,
      data: { wakes },
      cause: wakes[0]?.cause,
      by: actor,
    });
    return { actor, token, runtime, timeoutSeconds, wakes, ticketId };
  });
}

/** A lease that has lapsed stays lapsed, since a sweeper may already be ending its run. */
export async function renewLease({ db }: Core, runId: string): Promise<'held' | 'paused' | 'lost'> {
  const agent = await db
    .updateTable('runs')
    .from('agents')
    .set({ leaseUntil: leaseEnd })
    .whereRef('agents.id', '=', 'runs.agentId')
    .where('runs.id', '=', runId)
    .where('runs.status', '=', 'running')
    .where('leaseUntil', '>', sql<Date>`now()`)
    .returning('agents.status')
    .executeTakeFirst();
  if (!agent) return 'lost';
  return agent.status === 'active' ? 'held' : 'paused';
}

/** Ends a run once, which also ends its token and frees the tickets that it had checked out. */
export function finishRun(
  core: Core,
  run: { companyId: string; runId: string },
  ending: RunEnding,
): Promise<void> {
  const { interrupted, ...data } = ending;
  return makeChange(core, run.companyId, scheduler, async (change) => {
    const finished = await change.db
      .updateTable('runs')
      .set({ status: ending.status, summary: ending.summary, tokenHash: null, finishedAt: sql`now()` })
      // This stronger lock waits for the run's own changes that are under way: see `holdRun`.
      .where('id', '=', change.db.selectFrom('runs').select('id').where('id', '=', run.runId).forUpdate())
      .where('status', '=', 'running')
      .returning(['agentId', 'depth', 'wakes'])
      .executeTakeFirst();
    if (!finished) return;

    const subject = `run:${run.runId}`;
    const freed = await change.db
      .updateTable('tickets')
      .set({ checkoutRunId: null })
      .where('checkoutRunId', '=', run.runId)
      .returning('id')
      .execute();
    for (const { id } of freed) change.record('tickets.release', { subject: `ticket:${id}`, cause: subject });
    if (ending.status === 'lost') await stopRunOf(change, finished.agentId);
    if (interrupted)
      await wake(
        change,
        { id: finished.agentId },
        [{ reason: 'retry', cause: subject }, ...finished.wakes],
        finished.depth + 1,
      );
    change.record('runs.finish', { subject, data });
  });
}

/** Ends the runs whose lease has lapsed, and those of a worker known to be dead, and wakes their agents again. */
export async function finishLostRuns(core: Core, deadWorkerId = ''): Promise<void> {
  const lost = await core.db
    .selectFrom('runs')
    .select(['companyId', 'id as runId'])
    .where('status', '=', sql.lit('running'))
    .where((row) => row('leaseUntil', '<', sql<Date>`now()`).or('workerId', '=', deadWorkerId))
    .execute();
  for (const run of lost) {
    await finishRun(core, run, {
      status: 'lost',
      summary: 'Its worker stopped answering.',
      interrupted: true,
    });
  }
}
