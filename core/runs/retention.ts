import { v7 } from 'uuid';
import type { Core } from '../core.ts';

const DAY_MS = 86_400_000;
export const TRANSCRIPT_DAYS = 90;
/** Few enough that no statement holds its locks for long. */
const RUNS_AT_ONCE = 100;

/** Removes old logs and briefings. Their runs stay, and the audit trail keeps each log's hash. */
export async function pruneTranscripts({ db, closing }: Core, nowMs = Date.now()): Promise<void> {
  const oldestKept = v7({ msecs: nowMs - TRANSCRIPT_DAYS * DAY_MS });
  for (const table of ['runLogLines', 'runBriefings'] as const) {
    const old = db
      .selectFrom(table)
      .select('runId')
      .distinct()
      .where('runId', '<', oldestKept)
      .orderBy('runId');
    while (!closing.aborted) {
      const removed = await db
        .deleteFrom(table)
        .where('runId', 'in', old.limit(RUNS_AT_ONCE))
        .executeTakeFirst();
      if (removed.numDeletedRows === 0n) break;
    }
  }
}
