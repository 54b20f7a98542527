import { Refusal } from '#base/errors.ts';
import type { Stoppable } from '#base/repeat.ts';
import { allQueues } from '#core/agents/roles.ts';
import { startAlertSender } from '#core/alerts/sender.ts';
import { writeCheckpoints } from '#core/audit/checkpoints.ts';
import type { Core } from '#core/core.ts';
import { reportProcess } from '#core/instance/processes.ts';
import { finishLostRuns } from '#core/runs/lifecycle.ts';
import { startSweeper } from '#core/sweeper.ts';
import { startVerifiers } from '#core/tickets/verifiers.ts';
import { releaseLeasesOf } from '#desk/engine/lease.ts';
import { startOddsPoller } from '#desk/sportsbooks/poller.ts';
import { startAgentWorkers } from '#workers/agents.ts';
import { hostEngines } from '#workers/engines.ts';
import type { Machine } from '#workers/runtimes/runtime.ts';
import { registry } from './registry.ts';

const DESK_ROLE = 'desk';

export interface Work {
  readonly workerId: string;
  readonly kind: 'server' | 'worker';
  readonly roles: string[];
  readonly drainSeconds: number;
}

export function rolesNamed(given: readonly string[] = ['all']): string[] {
  const all = [DESK_ROLE, ...allQueues(registry)];
  const unknown = given.find((role) => ![...all, 'all', 'none'].includes(role));
  if (unknown !== undefined)
    throw new Refusal(
      'invalid_input',
      `--roles: ${JSON.stringify(unknown)} is not one of ${all.join(', ')}, all or none.`,
    );
  return all.filter((role) => given.includes(role) || given.includes('all'));
}

/** Every process sweeps and sends alerts. Its roles say what else it does. */
export async function startWork(
  stack: AsyncDisposableStack,
  core: Core,
  machine: Machine,
  { workerId, kind, roles, drainSeconds }: Work,
): Promise<void> {
  // We hold the data directory, so whoever last worked under its id is dead, and its leases need not be waited out.
  await releaseLeasesOf(core.db, workerId);
  await finishLostRuns(core, workerId);

  stack.defer(() =>
    writeCheckpoints(core).catch((error: unknown) =>
      core.log.warn({ err: error }, 'the last checkpoint failed'),
    ),
  );
  // Stopped in reverse, so that a run which is finishing still gets its verdict.
  const keep = (part: Stoppable): void => stack.defer(() => part.stop());
  keep(await reportProcess(core, { id: workerId, kind, roles }));
  keep(startSweeper(core));
  if (roles.includes(DESK_ROLE))
    for (const part of [hostEngines(core, workerId), startOddsPoller(core)]) keep(part);
  const queues = roles.filter((role) => role !== DESK_ROLE);
  if (queues.length > 0) keep(startVerifiers(core));
  keep(startAlertSender(core, core.publicUrl ?? `http://127.0.0.1:${machine.apiPort}`));
  keep(startAgentWorkers(core, machine, { workerId, queues, drainMs: drainSeconds * 1_000 }));
}
