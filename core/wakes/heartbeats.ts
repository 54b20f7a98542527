import { sha256Hex } from '#base/crypto/hash.ts';
import { notify } from '#base/database/notifications.ts';
import type { Change } from '../actions/change.ts';
import type { Heartbeat } from '../agents/agent.ts';
import { allQueues, queueOf } from '../agents/roles.ts';
import type { Core } from '../core.ts';
import type { AgentJob } from './wake.ts';

export const HEARTBEATS_TOPIC = 'heartbeats';

/** Has the sweeper bring the schedulers up to date as soon as the change commits. */
export function rescheduleHeartbeats({ db }: Change): Promise<void> {
  return notify(db, HEARTBEATS_TOPIC);
}

/** The id covers the timing, so an edited heartbeat is a new scheduler and an unchanged one is left alone. */
function schedulerIdOf(agentId: string, { name, everySeconds, cron, timeZone }: Heartbeat): string {
  return `${agentId}-${sha256Hex(JSON.stringify([name, everySeconds, cron, timeZone])).slice(0, 12)}`;
}

/** Makes BullMQ's job schedulers match the active agents' heartbeats. The database is the truth. */
export async function scheduleHeartbeats({ db, queues, registry }: Core): Promise<void> {
  for (const name of allQueues(registry)) {
    const queue = queues.get(name);
    // Read first, so that a scheduler added meanwhile is never taken for a stale one.
    const stale = new Set((await queue.getJobSchedulers()).map((scheduler) => scheduler.key));
    const agents = await db
      .selectFrom('agents')
      .select(['id', 'companyId', 'role', 'heartbeats'])
      .where('status', '=', 'active')
      .where((row) => row(row.fn('jsonb_array_length', ['heartbeats']), '>', 0))
      .execute();

    for (const agent of agents.filter(({ role }) => queueOf(registry, role) === name)) {
      for (const heartbeat of agent.heartbeats) {
        const schedulerId = schedulerIdOf(agent.id, heartbeat);
        if (stale.delete(schedulerId)) continue;
        const { everySeconds, cron, timeZone = 'UTC' } = heartbeat;
        const timing =
          everySeconds === undefined ? { pattern: cron, tz: timeZone } : { every: everySeconds * 1000 };
        const data: AgentJob = { companyId: agent.companyId, agentId: agent.id, heartbeat: heartbeat.name };
        await queue.upsertJobScheduler(schedulerId, timing, { name: 'heartbeat', data });
      }
    }
    for (const schedulerId of stale) await queue.removeJobScheduler(schedulerId);
  }
}
