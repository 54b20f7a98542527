import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase, queryOnce } from './postgres.ts';

test('each test database starts empty', async () => {
  const [first, second] = await Promise.all([createTestDatabase(), createTestDatabase()]);
  onTestFinished(first.drop);
  onTestFinished(second.drop);
  await queryOnce(first.url, 'create table notes (body text)');
  await expect(queryOnce(second.url, 'select * from notes')).rejects.toThrow('does not exist');
});

test('a database is dropped even while someone is connected', async () => {
  const database = await createTestDatabase();
  const client = new pg.Client(database.url).on('error', () => {});
  await client.connect();
  await database.drop();
  await expect(queryOnce(database.url, 'select 1')).rejects.toThrow('does not exist');
});
