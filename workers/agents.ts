import { setMaxListeners } from 'node:events';
import type { Stoppable } from '#base/repeat.ts';
import type { Core } from '#core/core.ts';
import { startRun } from '#core/runs/lifecycle.ts';
import { beat } from '#core/wakes/beat.ts';
import { ringWaitingWakes, type AgentJob } from '#core/wakes/wake.ts';
import { FairSlots } from './fair-slots.ts';
import type { Machine } from './runtimes/runtime.ts';
import { superviseRun } from './supervise-run.ts';

/** Far more than can run, so that a quiet company's job is seen while a busy one's are waiting. */
const JOBS_IN_HAND_MAX = 512;

export interface Duty {
  readonly workerId: string;
  readonly queues: readonly string[];
  /** At shutdown a run has this long to finish. After that it is stopped, and its agent woken again. */
  readonly drainMs: number;
}

function workQueue(core: Core, name: string, run: (job: AgentJob) => Promise<void>): Stoppable {
  const slots = new FairSlots();
  // Their wakes are still in the database.
  const turnedAway = new Set<string>();
  const worker = core.queues.work(name, JOBS_IN_HAND_MAX, async ({ data }) => {
    const job = data as AgentJob;
    const { companyId } = job;
    if (job.heartbeat !== undefined) return beat(core, job, job.heartbeat);
    if (!(await slots.take(companyId))) return void turnedAway.add(companyId);
    await run(job).finally(() => slots.release(companyId));
    if (slots.waitingOf(companyId) === 0 && turnedAway.delete(companyId))
      await ringWaitingWakes(core, companyId);
  });
  return {
    stop() {
      slots.close();
      return worker.stop();
    },
  };
}

/** Takes jobs from its queues, and runs the agents that they name. */
export function startAgentWorkers(
  core: Core,
  machine: Machine,
  { workerId, queues, drainMs }: Duty,
): Stoppable {
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);

  async function run(job: AgentJob): Promise<void> {
    const started = await startRun(core, job, workerId);
    if (started) await superviseRun(core, machine, started, shutdown.signal);
  }

  const workers = queues.map((name) => workQueue(core, name, run));
  return {
    async stop() {
      const drain = setTimeout(() => shutdown.abort(), drainMs);
      await Promise.all(workers.map((worker) => worker.stop())).finally(() => clearTimeout(drain));
    },
  };
}
