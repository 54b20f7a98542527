import { messageOf } from '#base/errors.ts';
import type { Core } from '#core/core.ts';
import { finishRun, renewLease, RUN_LEASE_MS, stopTopicOf } from '#core/runs/lifecycle.ts';
import type { RunEnding, StartedRun } from '#core/runs/lifecycle.ts';
import { RunLog, storableLine } from '#core/runs/run-log.ts';
import { runBuiltin } from './runtimes/builtin.ts';
import type { Assignment, Machine } from './runtimes/runtime.ts';

const SUMMARY_LENGTH_MAX = 500;

const stops = {
  deadline: { status: 'timed_out', summary: 'It reached its deadline.' },
  paused: { status: 'cancelled', summary: 'Its agent was paused.' },
  shutdown: { status: 'cancelled', summary: 'Vigil was stopped.', interrupted: true },
  leaseLost: { status: 'lost', summary: 'Its lease could not be renewed.', interrupted: true },
} as const satisfies Record<string, RunEnding>;

async function work(assignment: Assignment): Promise<string> {
  const { runtime } = assignment.run;
  if (runtime.kind === 'builtin') return runBuiltin(assignment);
  return (await import('./runtimes/process.ts')).runProcess(assignment, runtime);
}

/** A signal whose reason is how the run must end. Its timers and listeners end with `stack`. */
function watch(stack: DisposableStack, core: Core, run: StartedRun, shutdown: AbortSignal): AbortSignal {
  const stopping = new AbortController();
  const stopFor = (cause: keyof typeof stops) => (): void => stopping.abort(stops[cause]);
  stack.use(setTimeout(stopFor('deadline'), run.timeoutSeconds * 1_000));
  stack.defer(core.notifications.subscribe(stopTopicOf(run.actor.id), stopFor('paused')));

  // Without the database, the run must stop by itself before another worker takes it for lost.
  const leaseLapse = stack.use(setTimeout(stopFor('leaseLost'), RUN_LEASE_MS));
  const renew = async (): Promise<void> => {
    if (await renewLease(core, run.actor.runId)) leaseLapse.refresh();
    else stopFor('paused')();
  };
  stack.use(setInterval(() => void renew().catch(() => undefined), RUN_LEASE_MS / 4));

  const onShutdown = stopFor('shutdown');
  if (shutdown.aborted) onShutdown();
  shutdown.addEventListener('abort', onShutdown);
  stack.defer(() => shutdown.removeEventListener('abort', onShutdown));
  return stopping.signal;
}

/** Sees a started run to its end, whatever its runtime does. */
export async function superviseRun(
  core: Core,
  machine: Machine,
  run: StartedRun,
  shutdown: AbortSignal,
): Promise<void> {
  using stack = new DisposableStack();
  const signal = watch(stack, core, run, shutdown);
  const log = new RunLog(core, run.actor);
  const ending = await work({ core, machine, run, log, signal }).then(
    (summary): RunEnding => ({ status: 'succeeded', summary }),
    (error: unknown): RunEnding =>
      signal.aborted ? (signal.reason as RunEnding) : { status: 'failed', summary: messageOf(error) },
  );
  const summary = storableLine(ending.summary.slice(0, SUMMARY_LENGTH_MAX));
  await finishRun(core, run.actor, { ...ending, summary, logHash: await log.close() });
}
