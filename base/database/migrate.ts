import { Kysely, PostgresDialect, sql } from 'kysely';
import type { Migration } from 'kysely/migration';
import type pg from 'pg';
import { messageOf, Refusal } from '../errors.ts';
import { inLongTransaction } from './long-transaction.ts';

/** One room's history: SQL scripts by name, run in the order of their names. A released one is never edited. */
export interface Migrations {
  readonly room: string;
  readonly scripts: Readonly<Record<string, string>>;
}

export async function appliedMigrations(client: pg.Client, room: string): Promise<string[]> {
  const table = `${room}_migrations`;
  if ((await client.query('select where to_regclass($1) is not null', [table])).rowCount === 0) return [];
  const { rows } = await client.query<{ name: string }>(`select name from ${table} order by name`);
  return rows.map(({ name }) => name);
}

async function migrateRoom(client: pg.Client, { room, scripts }: Migrations): Promise<void> {
  const applied = await appliedMigrations(client, room);
  if (applied.some((name) => !Object.hasOwn(scripts, name)))
    throw new Refusal(
      'unavailable',
      'The database was written by a newer version of Vigil. Upgrade Vigil to open it.',
    );
  if (applied.length === Object.keys(scripts).length) return;

  const migrations = Object.entries(scripts).map(([name, script]): [string, Migration] => [
    name,
    { up: async (db) => void (await sql.raw(script).execute(db)) },
  ]);
  const lent = { query: client.query.bind(client), release: () => undefined } as unknown as pg.PoolClient;
  const pool = { connect: () => Promise.resolve(lent), end: () => Promise.resolve(), options: {} };
  const { Migrator } = await import('kysely/migration');
  // Kysely reports a failure to tidy up after a failed script in place of the script's own.
  let failure: unknown;
  const { error } = await new Migrator({
    db: new Kysely({
      dialect: new PostgresDialect({ pool }),
      log: (event) => void (failure ??= event.level === 'error' ? event.error : undefined),
    }),
    disableTransactions: true,
    migrationTableName: `${room}_migrations`,
    migrationLockTableName: `${room}_migrations_lock`,
    provider: { getMigrations: () => Promise.resolve(Object.fromEntries(migrations)) },
  }).migrateToLatest();
  if (error !== undefined)
    throw new Refusal('unavailable', `The database could not be prepared: ${messageOf(failure ?? error)}`, {
      cause: error,
    });
}

/** In the caller's transaction, which others that would migrate then wait for. */
export async function migrateWithin(client: pg.Client, rooms: readonly Migrations[]): Promise<void> {
  // Kysely's own lock starts only after its bookkeeping tables exist, and two processes race to create them.
  await client.query("select pg_advisory_xact_lock(hashtext('vigil-migrations'))");
  for (const room of rooms) await migrateRoom(client, room);
}

export function migrate(url: string, rooms: readonly Migrations[]): Promise<void> {
  return inLongTransaction(url, (client) => migrateWithin(client, rooms));
}
