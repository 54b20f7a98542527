import { sql } from 'kysely';
import { Migrator, type Migration } from 'kysely/migration';
import { messageOf, Refusal } from '../errors.ts';
import type { Log } from '../log.ts';
import { openDatabase, type Db } from './database.ts';

/** One room's history: SQL scripts by name, run in the order of their names. A released one is never edited. */
export interface Migrations {
  readonly room: string;
  readonly scripts: Readonly<Record<string, string>>;
}

async function migrateRoom(db: Db, { room, scripts }: Migrations): Promise<void> {
  const migrations = Object.entries(scripts).map(([name, script]): [string, Migration] => [
    name,
    { up: async (transaction) => void (await sql.raw(script).execute(transaction)) },
  ]);
  const { error } = await new Migrator({
    db: db.withoutPlugins(),
    migrationTableName: `${room}_migrations`,
    migrationLockTableName: `${room}_migrations_lock`,
    provider: { getMigrations: () => Promise.resolve(Object.fromEntries(migrations)) },
  }).migrateToLatest();

  if (error === undefined) return;
  const reason = /previously executed migration .* is missing/.test(messageOf(error))
    ? 'The database was written by a newer version of Vigil. Upgrade Vigil to open it.'
    : `The database could not be prepared: ${messageOf(error)}`;
  throw new Refusal('unavailable', reason, { cause: error });
}

export async function migrate(url: string, log: Log, rooms: readonly Migrations[]): Promise<void> {
  // A process that starts beside another must be able to wait for the other's migration.
  const db = openDatabase(url, log, { max: 1, lock_timeout: 0 });
  try {
    // Kysely's own lock starts only after its bookkeeping tables exist, and two processes race to create them.
    await sql`select pg_advisory_lock(hashtext('vigil-migrations'))`.execute(db).catch((error: unknown) => {
      throw new Refusal('unavailable', `Cannot connect to Postgres: ${messageOf(error)}`, { cause: error });
    });
    for (const room of rooms) await migrateRoom(db, room);
  } finally {
    await db.destroy();
  }
}
