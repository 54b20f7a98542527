import { setMaxListeners } from 'node:events';
import type { Stoppable } from '#base/repeat.ts';
import { allQueues } from '#core/agents/roles.ts';
import type { Core } from '#core/core.ts';
import { startRun } from '#core/runs/lifecycle.ts';
import { beat } from '#core/wakes/beat.ts';
import type { AgentJob } from '#core/wakes/wake.ts';
import type { Machine } from './runtimes/runtime.ts';
import { superviseRun } from './supervise-run.ts';

const RUNS_PER_QUEUE_MAX = 16;
/** At shutdown a run has this long to finish. After that it is stopped, and woken again at the next start. */
const DRAIN_MS = 3_000;

/** Takes jobs from every role's queue, and runs the agents that they name. */
export function startAgentWorkers(core: Core, machine: Machine, workerId: string): Stoppable {
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);

  async function process(job: AgentJob): Promise<void> {
    if (job.heartbeat !== undefined) return beat(core, job, job.heartbeat);
    const run = await startRun(core, job, workerId);
    if (run) await superviseRun(core, machine, run, shutdown.signal);
  }

  const workers = allQueues(core.registry).map((name) =>
    core.queues.work(name, RUNS_PER_QUEUE_MAX, (job) => process(job.data as AgentJob)),
  );
  return {
    async stop() {
      const drain = setTimeout(() => shutdown.abort(), DRAIN_MS);
      await Promise.all(workers.map((worker) => worker.stop())).finally(() => clearTimeout(drain));
    },
  };
}
