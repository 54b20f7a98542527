import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { connectApart } from '#base/database/long-transaction.ts';
import { appliedMigrations, type Migrations } from '#base/database/migrate.ts';
import { Refusal } from '#base/errors.ts';
import {
  END_OF_BACKUP,
  END_OF_TABLE,
  FORMAT,
  KEY_NOTE,
  tablesOf,
  VERSION,
  type Header,
  type Heading,
} from './format.ts';

/** What was used up or withdrawn after the backup must not come back, and a process is of its own machine. */
const LEFT_OUT = ['auth_sessions', 'sign_in_links', 'sign_in_attempts', 'invitations', 'grants', 'processes'];

export const copyTargetOf = ({ table, columns }: Heading): string =>
  `${pg.escapeIdentifier(table)} (${columns.map((column) => pg.escapeIdentifier(column)).join()})`;

async function headerOf(client: pg.Client, rooms: readonly Migrations[]): Promise<Header> {
  const migrations: Header['migrations'] = {};
  for (const { room, scripts } of rooms) {
    migrations[room] = await appliedMigrations(client, room);
    if (migrations[room].length === 0) throw new Refusal('not_found', 'The database holds no Vigil.');
    if (migrations[room].some((name) => !Object.hasOwn(scripts, name)))
      throw new Refusal(
        'conflict',
        'The database was written by a newer version of Vigil. Back it up with that.',
      );
  }
  const [taken] = (await client.query<{ now: Date; id: string }>('select now(), id from instance_key')).rows;
  if (!taken) throw new Refusal('not_found', 'No Vigil has run on this database yet.');
  return {
    format: FORMAT,
    version: VERSION,
    takenAt: taken.now.toISOString(),
    keyId: taken.id,
    note: KEY_NOTE,
    migrations,
  };
}

async function* linesOf(
  client: pg.Client,
  header: Header,
  rooms: readonly Migrations[],
): AsyncGenerator<string | Buffer> {
  yield `${JSON.stringify(header)}\n`;
  const { rows: headings } = await client.query<Heading>(
    `select name as table, array_agg(attname::text order by attnum) as columns
     from unnest($1::text[]) as name join pg_attribute on attrelid = to_regclass(name)
     where attnum > 0 and not attisdropped and attgenerated = '' group by name order by name`,
    [[...new Set(tablesOf(rooms))].filter((table) => !LEFT_OUT.includes(table))],
  );
  for (const heading of headings) {
    yield `${JSON.stringify(heading)}\n`;
    yield* client.query(copyTo(`copy ${copyTargetOf(heading)} to stdout`));
    yield `${END_OF_TABLE}\n`;
  }
  yield `${END_OF_BACKUP}\n`;
}

/** Every record as it was at one moment, however much is written meanwhile. The caller reads it or destroys it. */
export async function dumpDatabase(url: string, rooms: readonly Migrations[]): Promise<Readable> {
  const client = await connectApart(url);
  try {
    await client.query(`begin isolation level repeatable read read only;
      set local datestyle = iso; set local timezone = utc; set local extra_float_digits = 3; set local statement_timeout = 0`);
    const lines = Readable.from(linesOf(client, await headerOf(client, rooms), rooms), {
      objectMode: false,
    });
    return pipeline(lines, createGzip(), () => void client.end());
  } catch (error) {
    await client.end();
    throw error;
  }
}
