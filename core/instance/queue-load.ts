import { sql } from 'kysely';
import { z } from 'zod';
import { allQueues, queueOf } from '../agents/roles.ts';
import type { Core } from '../core.ts';
import { isDue } from '../wakes/backoff.ts';

export const queueLoadSchema = z.object({
  name: z.string(),
  running: z.int(),
  waiting: z.int().describe('Agents that are due to run.'),
  lagSeconds: z.number().describe('How long the first of them has waited.'),
});
export type QueueLoad = z.output<typeof queueLoadSchema>;

/** From the wakes themselves, so it is true on either backend and after a wiped queue. */
export async function readQueueLoads({ db, registry }: Core): Promise<QueueLoad[]> {
  const { rows } = await sql<{ role: string; running: number; waiting: number; lag: number }>`
    with busy as (select agent_id, true as runs, null::timestamptz as since from runs where status = 'running'),
    due as (
      select agent_id, false, least(now(), greatest(min(created_at), max(not_before),
        (select finished_at from runs where runs.agent_id = wakes.agent_id order by id desc limit 1)))
      from wakes where agent_id not in (select agent_id from busy) group by agent_id having ${isDue}
    )
    select role, count(*) filter (where runs) as running, count(*) filter (where not runs) as waiting,
      coalesce(extract(epoch from now() - min(since)), 0)::float8 as lag
    from (table busy union all table due) as load join agents on agents.id = agent_id group by role`.execute(
    db,
  );
  return allQueues(registry).map((name) => {
    const own = rows.filter(({ role }) => queueOf(registry, role) === name);
    const total = (field: 'running' | 'waiting'): number => own.reduce((sum, row) => sum + row[field], 0);
    return {
      name,
      running: total('running'),
      waiting: total('waiting'),
      lagSeconds: Math.max(0, ...own.map(({ lag }) => lag)),
    };
  });
}
