import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '#testing/postgres.ts';
import { createLog } from '../log.ts';
import { openDatabase } from './database.ts';
import { gather } from './gather.ts';

async function connect() {
  const { url, drop } = await createTestDatabase();
  const db = openDatabase(url, createLog('silent'), { max: 1 });
  onTestFinished(() => db.destroy().then(drop));
  return db;
}

test('callers who come during a statement share the next one, never that one, and only within a key', async () => {
  const db = await connect();
  const echo = async (asks: number[]) =>
    (await sql<{ asks: number[] }>`select ${asks}::int[] as asks`.execute(db)).rows[0]!.asks;
  const answers = [
    gather(db, 'a', 1, echo),
    gather(db, 'a', 2, echo),
    gather(db, 'b', 3, echo),
    gather(db, 'a', 4, echo),
  ];
  expect(await Promise.all(answers)).toEqual([[1], [2, 4], [3], [2, 4]]);

  await expect(gather(db, 'a', 0.5, echo)).rejects.toThrow('integer');
  expect(await gather(db, 'a', 5, echo)).toEqual([5]);
});

test('a repeated statement is prepared, and still takes new values', async () => {
  const db = await connect();
  for (const value of [1, 2, 3])
    expect((await sql`select ${value}::int + 1 as next`.execute(db)).rows).toEqual([{ next: value + 1 }]);
  expect((await sql`select statement from pg_prepared_statements`.execute(db)).rows).toEqual([
    { statement: 'select $1::int + 1 as next' },
  ]);
});
