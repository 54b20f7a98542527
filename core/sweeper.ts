import { repeat, type Stoppable } from '#base/repeat.ts';
import { expireApprovals } from './approvals/requests.ts';
import { writeCheckpoints } from './audit/checkpoints.ts';
import { resumeAgentsWithRoom } from './budgets/enforce.ts';
import type { Core } from './core.ts';
import { finishLostRuns } from './runs/lifecycle.ts';
import { scheduleHeartbeats } from './wakes/heartbeats.ts';
import { ringWaitingWakes } from './wakes/wake.ts';

const chores: readonly [name: string, pauseMs: number, chore: (core: Core) => Promise<void>][] = [
  ['expiring approvals', 2_000, expireApprovals],
  ['ending lost runs', 3_000, finishLostRuns],
  ['restoring wakes', 3_000, ringWaitingWakes],
  ['restoring heartbeats', 10_000, scheduleHeartbeats],
  ['signing audit checkpoints', 10_000, writeCheckpoints],
  ['renewing budgets', 60_000, resumeAgentsWithRoom],
];

/** Does what time alone makes due, and mends what a crash left undone. Any number of processes may sweep. */
export function startSweeper(core: Core): Stoppable {
  const running = chores.map(([name, pauseMs, chore]) => repeat(core.log, name, pauseMs, () => chore(core)));
  return { stop: async () => void (await Promise.all(running.map((each) => each.stop()))) };
}
