import { repeat, type Repeating, type Stoppable } from '#base/repeat.ts';
import { expireApprovals } from './approvals/requests.ts';
import { writeCheckpoints } from './audit/checkpoints.ts';
import type { Core } from './core.ts';
import { finishLostRuns } from './runs/lifecycle.ts';
import { HEARTBEATS_TOPIC, scheduleHeartbeats } from './wakes/heartbeats.ts';
import { ringWaitingWakes } from './wakes/wake.ts';

/** Does what time alone makes due, and mends what a crash left undone. Any number of processes may sweep. */
export function startSweeper(core: Core): Stoppable {
  const every = (pauseMs: number, name: string, chore: (core: Core) => Promise<void>): Repeating =>
    repeat(core.log, name, pauseMs, () => chore(core));

  const heartbeats = every(10_000, 'scheduling heartbeats', scheduleHeartbeats);
  const unsubscribe = core.notifications.subscribe(HEARTBEATS_TOPIC, heartbeats.hurry);
  const chores = [
    heartbeats,
    every(2_000, 'expiring approvals', expireApprovals),
    every(3_000, 'ending lost runs', finishLostRuns),
    every(3_000, 'restoring wakes', ringWaitingWakes),
    every(10_000, 'signing audit checkpoints', writeCheckpoints),
    ...[...core.registry.chores.values()].map(({ pauseMs, name, run }) => every(pauseMs, name, run)),
  ];
  return {
    async stop() {
      unsubscribe();
      await Promise.all(chores.map((chore) => chore.stop()));
    },
  };
}
