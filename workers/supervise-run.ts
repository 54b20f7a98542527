import { messageOf } from '#base/errors.ts';
import { canCost } from '#core/agents/runtime.ts';
import type { Core } from '#core/core.ts';
import { finishRun, renewLease, RUN_LEASE_MS, stopTopicOf } from '#core/runs/lifecycle.ts';
import type { RunEnding, StartedRun } from '#core/runs/lifecycle.ts';
import { RunLog } from '#core/runs/run-log.ts';
import { hasWork, isTimer } from '#core/wakes/beat.ts';
import { runRoleCode } from './runtimes/builtin.ts';
import { work } from './runtimes/index.ts';
import { LastingFailure, type Assignment, type Machine } from './runtimes/runtime.ts';

/** A summary may be the answer to the board's question. */
const SUMMARY_LENGTH_MAX = 4_000;
const RENEWAL_INTERVAL_MS = RUN_LEASE_MS / 4;

const stops = {
  deadline: { status: 'timed_out', summary: 'It reached its deadline.' },
  paused: { status: 'cancelled', summary: 'Its agent was paused.' },
  shutdown: { status: 'cancelled', summary: 'Vigil was stopped.', interrupted: true },
  lost: { status: 'lost', summary: 'Its lease could not be renewed.', interrupted: true },
} as const satisfies Record<string, RunEnding>;

interface Watch {
  /** Its reason is how the run must end. */
  readonly signal: AbortSignal;
  /** Renews the lease, or fires the signal. */
  readonly renew: () => Promise<void>;
}

/** Its timers and listeners end with `stack`. */
function watch(stack: DisposableStack, core: Core, run: StartedRun, shutdown: AbortSignal): Watch {
  const stopping = new AbortController();
  const stopFor = (cause: keyof typeof stops) => (): void => stopping.abort(stops[cause]);
  stack.use(setTimeout(stopFor('deadline'), run.timeoutSeconds * 1_000));

  // Without the database, the run must stop by itself before another worker takes it for lost.
  const leaseLapse = stack.use(setTimeout(stopFor('lost'), RUN_LEASE_MS - RENEWAL_INTERVAL_MS / 2));
  const renew = async (): Promise<void> => {
    const lease = await renewLease(core, run.actor.runId).catch(() => undefined);
    if (lease === undefined || stack.disposed) return;
    if (lease === 'held') leaseLapse.refresh();
    else stopFor(lease)();
  };
  stack.use(setInterval(() => void renew(), RENEWAL_INTERVAL_MS));
  // Only a hint, because it may have been meant for the agent's previous run.
  stack.defer(core.notifications.subscribe(stopTopicOf(run.actor.id), () => void renew()));

  const onShutdown = stopFor('shutdown');
  if (shutdown.aborted) onShutdown();
  shutdown.addEventListener('abort', onShutdown);
  stack.defer(() => shutdown.removeEventListener('abort', onShutdown));
  return { signal: stopping.signal, renew };
}

const idle = (summary: string): RunEnding => ({ status: 'succeeded', summary, idle: true });

/** The role's routine comes first, since it may find the work, such as news, that makes a model worth calling. */
async function carryOut(assignment: Assignment): Promise<RunEnding> {
  const { core, run } = assignment;
  const { actor, runtime } = run;
  const routine = core.registry.roles.get(actor.role)?.routine;
  if (routine && runtime.kind !== 'builtin' && actor.standing === 'staff')
    await runRoleCode(assignment, routine);
  if (run.backingOff) return idle('It is waiting to try a failed run again, so no model was called.');
  if (canCost(runtime) && run.wakes.every(isTimer) && !(await hasWork(core, actor))) {
    return idle('Nothing was new, so no model was called.');
  }
  return { status: 'succeeded', summary: await work(assignment) };
}

/** Sees a started run to its end, whatever its runtime does. */
export async function superviseRun(
  core: Core,
  machine: Machine,
  run: StartedRun,
  shutdown: AbortSignal,
): Promise<void> {
  using stack = new DisposableStack();
  const { signal, renew } = watch(stack, core, run, shutdown);
  const log = new RunLog(core, run);
  let mayMend = true;
  const ending = await carryOut({ core, machine, run, log, signal }).catch(
    async (error: unknown): Promise<RunEnding> => {
      mayMend = !(error instanceof LastingFailure);
      // A paused agent is refused by the API, and may give up before word of the pause arrives here.
      if (!signal.aborted) await renew();
      return signal.aborted ? (signal.reason as RunEnding) : { status: 'failed', summary: messageOf(error) };
    },
  );
  const summary = log.storable(ending.summary).slice(0, SUMMARY_LENGTH_MAX).toWellFormed();
  const retries = canCost(run.runtime) && !run.backingOff && !ending.idle ? { mayMend } : undefined;
  await finishRun(core, run.actor, { ...ending, summary, retries, logHash: await log.close() });
  const { companyId, id: agentId, runId } = run.actor;
  core.log.info({ companyId, agentId, runId, status: ending.status }, 'a run ended');
}
