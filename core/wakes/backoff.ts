import { sql, type RawBuilder, type SqlBool } from 'kysely';
import type { Db } from '#base/database/database.ts';

/** The pause after each failed run in a row. When they are used up the board is asked. */
const PAUSES_SECONDS = [15, 60, 300] as const;
export const RETRIES_MAX = PAUSES_SECONDS.length;

/** What the wakes of a failed run carry while they wait again. */
export interface Backoff {
  readonly failures: number;
  readonly notBefore?: RawBuilder<Date>;
}

export function backoffAfter(failures: number): Backoff {
  const seconds = PAUSES_SECONDS[Math.min(failures, RETRIES_MAX) - 1];
  return { failures, notBefore: sql<Date>`now() + ${seconds} * interval '1 second'` };
}

/**
 * Of all of one agent's wakes: whether they may start a run. A person's always may. Others wait out the pause,
 * and once the retries are used up it takes something new, which a timer is not.
 */
export const isDue = sql<SqlBool>`(bool_or(by_person) or (
  coalesce(max(not_before) <= now(), true)
  and (max(failures) <= ${RETRIES_MAX} or bool_or(failures = 0 and reason <> 'heartbeat'))))`;

export async function isBackingOff(db: Db, agentId: string): Promise<boolean> {
  const { due } = await db
    .selectFrom('wakes')
    .select(isDue.as('due'))
    .where('agentId', '=', agentId)
    .executeTakeFirstOrThrow();
  return due === false;
}
