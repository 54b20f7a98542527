import type { Change } from '../actions/change.ts';
import { requestApproval, voidApprovals } from '../approvals/requests.ts';
import type { FinishedRun } from '../tickets/after-run.ts';
import { backoffAfter, RETRIES_MAX } from '../wakes/backoff.ts';
import { wake } from '../wakes/wake.ts';
import type { WakeReason } from './run.ts';

export const RETRY_REQUEST = 'retry';
const REQUEST_LIFE_MS = 7 * 24 * 60 * 60_000;
/** An agent that fails for days would otherwise carry an ever longer list. The newest are kept. */
const WAKES_CARRIED_MAX = 500;

export interface Retries {
  /** False when the runtime knows that trying again would fail in the same way. */
  readonly mayMend: boolean;
}

type EndedRun = FinishedRun & { readonly depth: number; readonly failures: number };

function carriedWakes({ id, wakes }: EndedRun): WakeReason[] {
  const reasons = wakes.filter(({ reason }) => reason !== 'retry').slice(-WAKES_CARRIED_MAX);
  return [{ reason: 'retry', cause: `run:${id}` }, ...reasons];
}

/** For a run that was stopped through no fault of its own. The depth bounds a run that keeps killing its worker. */
export async function wakeAgain(change: Change, run: EndedRun): Promise<void> {
  const failures = Math.min(run.failures, RETRIES_MAX);
  await wake(change, { id: run.agentId }, carriedWakes(run), run.depth + 1, { failures });
}

async function tellBoard(change: Change, run: EndedRun): Promise<void> {
  const { name } = await change.db
    .selectFrom('agents')
    .select('name')
    .where('id', '=', run.agentId)
    .executeTakeFirstOrThrow();
  await requestApproval(change, {
    kind: RETRY_REQUEST,
    subjectId: run.agentId,
    summary: `Let ${name} try its failed work again`,
    terms: { agentId: run.agentId, runId: run.id, ticketId: run.ticketId, failure: run.summary },
    lifeMs: REQUEST_LIFE_MS,
    cause: `run:${run.id}`,
  });
}

/** A failed run's wakes wait again, for longer each time, and in the end for a person. */
export async function settleRetries(change: Change, run: EndedRun, { mayMend }: Retries): Promise<void> {
  if (run.status === 'succeeded') {
    await voidApprovals(change, RETRY_REQUEST, [run.agentId], 'A later run succeeded.');
  }
  if (run.status !== 'failed' && run.status !== 'timed_out') return;
  const failures = Math.max(run.failures, mayMend ? 0 : RETRIES_MAX) + 1;
  const woken = await wake(change, { id: run.agentId }, carriedWakes(run), run.depth, backoffAfter(failures));
  if (woken > 0 && failures > RETRIES_MAX) await tellBoard(change, run);
}
