import { isDatabaseOutage } from '#base/database/database.ts';
import { messageOf } from '#base/errors.ts';
import { pause, repeat, type Stoppable } from '#base/repeat.ts';
import type { Core } from '#core/core.ts';
import { runEngine } from '#desk/engine/engine.ts';
import { claimFreeDesks, DESK_FREE_TOPIC, releaseLease, type Lease } from '#desk/engine/lease.ts';
import { watchPairs } from '#desk/pairs/watch.ts';

const LOOK_EVERY_MS = 1_000;
const RESTART_PAUSE_MS = 1_000;

/** Tries until the database is back, so that the desk does not look held while its lease runs out. */
async function giveUp(
  core: Core,
  lease: Lease,
  fault: string | undefined,
  stopping: AbortSignal,
): Promise<void> {
  do {
    try {
      return await releaseLease(core.db, lease, fault);
    } catch (error) {
      if (!isDatabaseOutage(error)) return;
      await pause(RESTART_PAUSE_MS, stopping);
    }
  } while (!stopping.aborted);
}

async function holdDesk(core: Core, lease: Lease, stopping: AbortSignal): Promise<void> {
  let fault: string | undefined;
  core.log.info(lease, 'took a desk');
  const pairs = watchPairs(core, lease.companyId);
  try {
    await runEngine(core, lease, stopping);
  } catch (error) {
    core.log.error({ err: error, companyId: lease.companyId }, "a desk's engine stopped");
    fault = `The engine stopped, and is starting again: ${messageOf(error)}`;
    await pause(RESTART_PAUSE_MS, stopping);
  }
  await Promise.all([pairs.stop(), giveUp(core, lease, fault, stopping)]);
  core.log.info(lease, 'gave up a desk');
}

/** Runs an engine for every desk that no other worker holds. */
export function hostEngines(core: Core, workerId: string): Stoppable {
  const stopping = new AbortController();
  const held = new Map<string, Promise<void>>();
  const claiming = repeat(core.log, 'claiming desks', LOOK_EVERY_MS, async () => {
    for (const lease of await claimFreeDesks(core.db, workerId, [...held.keys()])) {
      // A signal of its own, so that a failed engine leaves no listener on the worker's.
      const holding = holdDesk(core, lease, AbortSignal.any([stopping.signal]));
      held.set(
        lease.companyId,
        holding.finally(() => held.delete(lease.companyId)),
      );
    }
  });
  const unsubscribe = core.notifications.subscribe(DESK_FREE_TOPIC, claiming.hurry);

  return {
    async stop() {
      unsubscribe();
      await claiming.stop();
      stopping.abort();
      await Promise.all(held.values());
    },
  };
}
