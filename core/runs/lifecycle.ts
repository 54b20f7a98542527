import { sql } from 'kysely';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import { notify } from '#base/database/notifications.ts';
import { newId } from '#base/ids.ts';
import { systemActor, type AgentActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { canCost, type Runtime } from '../agents/runtime.ts';
import type { Core } from '../core.ts';
import { afterRun } from '../tickets/after-run.ts';
import { ticketInFocus } from '../tickets/focus.ts';
import { claimWakes } from '../wakes/claim.ts';
import type { AgentJob } from '../wakes/wake.ts';
import { settleRetries, wakeAgain, type Retries } from './retries.ts';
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
  /** By this process's clock. */
  readonly deadlineMs: number;
  readonly wakes: readonly WakeReason[];
  /** The ticket whose workspace and conversation it has. */
  readonly ticketId: string | null;
  /** Its agent is waiting out a failure, so it may do only its role's routine. */
  readonly backingOff: boolean;
}

export interface RunEnding {
  readonly status: Exclude<RunStatus, 'running'>;
  readonly summary: string;
  /** Ties the run's log to the audit chain. */
  readonly logHash?: string;
  /** The agent was stopped through no fault of its own, so it should be woken again. */
  readonly interrupted?: boolean;
  /** It did no more than its role's routine. */
  readonly idle?: boolean;
  /** Set for a runtime whose failures are tried again. */
  readonly retries?: Retries;
}

export const stopTopicOf = (agentId: string): string => `stop-run:${agentId}`;

/** Has whichever worker is running the agent renew its lease now, and so learn at once that it must stop. */
export function stopRunOf(change: Change, agentId: string): Promise<void> {
  return notify(change.db, stopTopicOf(agentId));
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
    const { wakes, depth, failures, backingOff } = await claimWakes(change, agentId, canCost(agent.runtime));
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
    const ticketId = backingOff ? null : await ticketInFocus(change, agentId, wakes);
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
        failures,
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
    const deadlineMs = Date.now() + timeoutSeconds * 1_000;
    return { actor, token, runtime, timeoutSeconds, deadlineMs, wakes, ticketId, backingOff };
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
  const { interrupted, retries, ...data } = ending;
  return makeChange(core, run.companyId, scheduler, async (change) => {
    const finished = await change.db
      .updateTable('runs')
      .set({
        status: ending.status,
        summary: ending.summary,
        idle: ending.idle,
        tokenHash: null,
        finishedAt: sql`now()`,
      })
      // This stronger lock waits for the run's own changes that are under way: see `holdRun`.
      .where('id', '=', change.db.selectFrom('runs').select('id').where('id', '=', run.runId).forUpdate())
      .where('status', '=', 'running')
      .returningAll()
      .executeTakeFirst();
    if (!finished) return;

    const subject = `run:${run.runId}`;
    await afterRun(change, finished);
    if (ending.status === 'lost') await stopRunOf(change, finished.agentId);
    if (interrupted) await wakeAgain(change, finished);
    else if (retries) await settleRetries(change, finished, retries);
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
