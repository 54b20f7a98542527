import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { NIL } from 'uuid';
import type { Db } from '#base/database/database.ts';
import { firstIdAt } from '#base/ids.ts';
import type { Core } from '../core.ts';

const DAY_MS = 86_400_000;
export const TRANSCRIPT_DAYS = 90;
export const IDLE_RUN_DAYS = 7;
/** Few enough that no statement holds its locks for long. */
const RUNS_AT_ONCE = 200;
const TRANSCRIPT_TABLES = ['run_log_lines', 'run_briefings'];

/** Names the runs whose transcripts a distribution needs for good. */
export interface RunKeeper {
  readonly name: string;
  /** A condition on `runs.id`. */
  readonly keeps: RawBuilder<SqlBool>;
}

declare module '#base/database/database.ts' {
  interface Tables {
    retentionMarks: { name: string; through: string };
  }
}

/** Looks at each run once, when it has grown old, and hands on those that meet the condition. */
async function walkOldRuns(
  { db, closing }: Core,
  { name, beforeMs, condition }: { name: string; beforeMs: number; condition: RawBuilder<SqlBool> },
  prune: (transaction: Db, runIds: string[]) => Promise<void>,
): Promise<void> {
  await db
    .insertInto('retentionMarks')
    .values({ name, through: NIL })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  for (let hasMore = true; hasMore && !closing.aborted;) {
    hasMore = await db.transaction().execute(async (transaction) => {
      const mark = await transaction
        .selectFrom('retentionMarks')
        .select('through')
        .where('name', '=', name)
        .forUpdate()
        .skipLocked()
        .executeTakeFirst();
      if (!mark) return false;
      const runs = await transaction
        .selectFrom('runs')
        .select(['id', sql<SqlBool>`(${condition})`.as('goes')])
        .where('id', '>', mark.through)
        .where('id', '<', firstIdAt(new Date(beforeMs)))
        .orderBy('id')
        .limit(RUNS_AT_ONCE)
        .execute();
      if (runs.length === 0) return false;
      await prune(
        transaction,
        runs.filter(({ goes }) => goes).map(({ id }) => id),
      );
      await transaction
        .updateTable('retentionMarks')
        .set({ through: runs.at(-1)!.id })
        .where('name', '=', name)
        .execute();
      return true;
    });
  }
}

async function removeTranscripts(db: Db, runIds: string[]): Promise<void> {
  for (const table of TRANSCRIPT_TABLES)
    await sql`delete from ${sql.table(table)} where run_id = any(${runIds}::uuid[])`.execute(db);
}

const noneOf = (conditions: RawBuilder<SqlBool>[]): RawBuilder<SqlBool> =>
  sql`not (${sql.join([sql`false`, ...conditions], sql` or `)})`;

/** Removes old logs and briefings. Their runs stay, and the audit trail keeps each log's hash. */
export function pruneTranscripts(core: Core, nowMs = Date.now()): Promise<void> {
  const condition = noneOf([...core.registry.runKeepers.values()].map(({ keeps }) => keeps));
  return walkOldRuns(
    core,
    { name: 'transcripts', beforeMs: nowMs - TRANSCRIPT_DAYS * DAY_MS, condition },
    removeTranscripts,
  );
}

/** From the catalogue, so that a new table that names a run is never forgotten here. */
async function referencesToRuns(db: Db): Promise<RawBuilder<SqlBool>[]> {
  const { rows } = await sql<{ name: string; field: string }>`
    select conrelid::regclass::text as name, attname::text as field
    from pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1]
    where confrelid = 'runs'::regclass`.execute(db);
  return rows
    .filter(({ name }) => !TRANSCRIPT_TABLES.includes(name))
    .map(({ name, field }) => sql`exists (select from ${sql.table(name)} where ${sql.ref(field)} = runs.id)`);
}

/**
 * Removes the runs that succeeded and left nothing behind. Reviews count the days on which an agent ran and the
 * share of its runs that failed, so each day keeps its last run, and a day with a failure keeps them all.
 */
export async function pruneIdleRuns(core: Core, nowMs = Date.now()): Promise<void> {
  const sameDay = sql`other.agent_id = runs.agent_id and (other.started_at at time zone 'utc')::date = (runs.started_at at time zone 'utc')::date`;
  const condition = sql<SqlBool>`status = 'succeeded' and ticket_id is null
    and not exists (select from audit_entries where cause like 'run:%' and cause = 'run:' || runs.id)
    and coalesce((select ${sameDay} from runs other where other.agent_id = runs.agent_id and other.id > runs.id order by other.id limit 1), false)
    and not exists (select from runs other where other.status in ('failed', 'timed_out', 'lost') and ${sameDay})
    and ${noneOf(await referencesToRuns(core.db))}`;
  await walkOldRuns(
    core,
    { name: 'idle runs', beforeMs: nowMs - IDLE_RUN_DAYS * DAY_MS, condition },
    async (db, runIds) => {
      await removeTranscripts(db, runIds);
      await sql`delete from runs where id = any(${runIds}::uuid[])`.execute(db);
    },
  );
}
