import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Keys } from '#base/crypto/keys.ts';
import { inLongTransaction } from '#base/database/long-transaction.ts';
import { migrateWithin, type Migrations } from '#base/database/migrate.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { signGap, type Gap } from '../audit/gaps.ts';
import { copyTargetOf } from './dump.ts';
import { BackupReader, damaged, tablesOf, tooNew, type Header } from './format.ts';

/** The history as far as the backup's own Vigil had got. */
function roomsAsIn({ migrations }: Header, rooms: readonly Migrations[]): Migrations[] {
  const scriptsOf = (name: string): Migrations['scripts'] =>
    rooms.find(({ room }) => room === name)?.scripts ?? {};
  if (
    Object.entries(migrations).some(([room, names]) =>
      names.some((name) => !Object.hasOwn(scriptsOf(room), name)),
    )
  )
    throw tooNew();
  return rooms.map(({ room, scripts }) => ({
    room,
    scripts: Object.fromEntries(Object.entries(scripts).filter(([name]) => migrations[room]?.includes(name))),
  }));
}

async function refuseUnlessEmpty(client: pg.Client, rooms: readonly Migrations[]): Promise<void> {
  await migrateWithin(client, []);
  const { rowCount } = await client.query(
    'select from unnest($1::text[]) as name where to_regclass(name) is not null',
    [tablesOf(rooms)],
  );
  if (rowCount !== 0)
    throw new Refusal(
      'conflict',
      'The database already holds a Vigil, and a restore overwrites nothing. Give a new data directory or an empty database.',
    );
}

/** Rows come in any order, and triggers have already had their effect on them. Gives the statements that undo this. */
async function loosen(client: pg.Client, tables: readonly string[]): Promise<string> {
  const { rows } = await client.query<{ before: string | null; after: string }>(
    `with own as (select to_regclass(name) as id from unnest($1::text[]) as name where to_regclass(name) is not null)
     select format('alter table %s drop constraint %I', id, conname) as before,
       format('alter table %s add constraint %I %s', id, conname, pg_get_constraintdef(oid)) as after
     from own join pg_constraint on conrelid = id and contype = 'f'
     union all select format('alter table %s disable trigger user', id), format('alter table %s enable trigger user; analyze %1$s', id) from own
     union all select null, format('select setval(%L, max(%I)) from %s', pg_get_serial_sequence(id::text, attname), attname, id)
     from own join pg_attribute on attrelid = id and attidentity <> ''`,
    [tables],
  );
  await client.query(rows.map(({ before }) => before).join(';'));
  return rows.map(({ after }) => after).join(';');
}

async function loadTables(client: pg.Client, reader: BackupReader, tables: readonly string[]): Promise<void> {
  try {
    const tighten = await loosen(client, tables);
    for (let heading; (heading = await reader.nextTable());) {
      if (!tables.includes(heading.table)) throw damaged("it holds a table that is not Vigil's");
      await pipeline(reader.rows(), client.query(copyFrom(`copy ${copyTargetOf(heading)} from stdin`)));
    }
    await client.query(tighten);
  } catch (error) {
    throw /^(22|23|42703)/.test(codeOf(error) ?? '') ? damaged(messageOf(error)) : error;
  }
}

/** All or nothing, into an empty database. Whichever process opens it next settles the restore before it serves. */
export async function loadBackup(
  url: string,
  keys: Keys,
  rooms: readonly Migrations[],
  file: Readable,
): Promise<Gap> {
  using reader = new BackupReader(file);
  const header = await reader.header();
  const asThen = roomsAsIn(header, rooms);
  return await inLongTransaction(url, async (client) => {
    await client.query('set local statement_timeout = 0');
    await refuseUnlessEmpty(client, rooms);
    await migrateWithin(client, asThen);
    await loadTables(client, reader, tablesOf(asThen));
    await migrateWithin(client, rooms);

    const keyLost = header.keyId !== keys.id;
    if (keyLost) await client.query('delete from audit_checkpoints');
    await client.query('update instance_key set id = $1', [keys.id]);
    const gap = signGap(keys, { id: newId(), from: header.takenAt, to: new Date().toISOString(), keyLost });
    await client.query('insert into restores (id, gap) values ($1, $2)', [gap.id, JSON.stringify(gap)]);
    return gap;
  });
}
