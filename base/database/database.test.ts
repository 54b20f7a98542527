import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTestDatabase, queryOnce } from '#testing/postgres.ts';
import { createLog } from '../log.ts';
import { inChunks } from './chunks.ts';
import { isDatabaseOutage, openDatabase } from './database.ts';
import { migrate } from './migrate.ts';
import { Notifications, notify } from './notifications.ts';

const log = createLog('silent');

async function emptyDatabase() {
  const { url, drop } = await createTestDatabase();
  const db = openDatabase(url, log);
  onTestFinished(() => db.destroy().then(drop));
  return { url, db };
}

const endOthers = (url: string) =>
  queryOnce(
    url,
    'select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid()',
  );

describe('migrations', () => {
  const first = { '0001': 'create table notes (id integer); insert into notes values (1)' };
  const second = { ...first, '0002': 'insert into notes values (2)' };
  const notes = async (url: string) =>
    (await queryOnce(url, 'select id from notes order by id')).map(({ id }) => id);

  test('run once when several processes start together', async () => {
    const { url } = await emptyDatabase();
    await Promise.all([1, 2, 3].map(() => migrate(url, [{ room: 'test', scripts: second }])));
    expect(await notes(url)).toEqual([1, 2]);
  });

  test('bring an older database up to date, and refuse a newer one', async () => {
    const { url } = await emptyDatabase();
    for (const scripts of [first, second]) await migrate(url, [{ room: 'test', scripts }]);
    await expect(migrate(url, [{ room: 'test', scripts: first }])).rejects.toThrow('newer version of Vigil');
    expect(await notes(url)).toEqual([1, 2]);
  });

  test('that fail leave the database as it was', async () => {
    const { url } = await emptyDatabase();
    await migrate(url, [{ room: 'test', scripts: first }]);
    const scripts = { ...second, '0003': 'select from missing' };
    await expect(migrate(url, [{ room: 'test', scripts }])).rejects.toThrow(/could not be prepared.*missing/);
    expect(await notes(url)).toEqual([1]);
  });

  test('say so when the database is not there', async () => {
    const { url, drop } = await createTestDatabase();
    await drop();
    await expect(migrate(url, [])).rejects.toThrow(/Cannot connect to Postgres: .* does not exist/);
  });
});

test('a bigint is read exactly or not at all', async () => {
  const { db } = await emptyDatabase();
  const read = async (text: string) => (await sql`select ${text}::bigint as value`.execute(db)).rows;
  expect(await read('9007199254740991')).toEqual([{ value: Number.MAX_SAFE_INTEGER }]);
  await expect(read('9007199254740993')).rejects.toThrow('too large to be exact');
});

test('a frozen transaction loses its locks before one that waits gives up, and that counts as an outage', async () => {
  const { db } = await emptyDatabase();
  const lock = sql`select pg_advisory_xact_lock(1)`;
  const frozen = db.transaction().execute(async (transaction) => {
    await lock.execute(transaction);
    await expect(lock.execute(db)).resolves.toBeDefined();
    await lock.execute(transaction);
  });
  expect(await frozen.catch(isDatabaseOutage)).toBe(true);
  expect(await sql`select from missing`.execute(db).catch(isDatabaseOutage)).toBe(false);
});

test('notifications arrive on commit only, and again after the connection is cut', async () => {
  const { url, db } = await emptyDatabase();
  const notifications = new Notifications(url, log);
  onTestFinished(() => notifications.close());
  const heard: string[] = [];
  notifications.subscribe('topic', (message) => heard.push(message));
  const untilHeard = (message: string) =>
    expect.poll(() => notify(db, 'topic', message).then(() => heard)).toContain(message);

  await untilHeard('two words');
  const transaction = await db.startTransaction().execute();
  await notify(transaction, 'topic', 'rolled back');
  await transaction.rollback().execute();
  await notify(db, 'other', 'another topic');
  await untilHeard('later');
  await endOthers(url);
  await untilHeard('mended');
  expect([...new Set(heard)]).toEqual(['two words', 'later', 'mended']);
});

test.for([
  [0, []],
  [1_000, [1_000]],
  [2_001, [1_000, 1_000, 1]],
] as const)('%i rows are written in chunks of %j', async ([count, sizes]) => {
  const rows = [...Array(count).keys()];
  const chunks: number[][] = [];
  await inChunks(rows, async (chunk) => chunks.push(chunk));
  expect([chunks.map((chunk) => chunk.length), chunks.flat()]).toEqual([sizes, rows]);
});
