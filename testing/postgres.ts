import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import pg from 'pg';

export interface TestDatabase {
  readonly url: string;
  /** Also ends any connection that is still open. */
  readonly drop: () => Promise<void>;
}

/** Runs one statement on a connection of its own. */
export async function queryOnce(url: string, statement: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Record<string, unknown>>(statement)).rows;
  } finally {
    await client.end();
  }
}

/** An empty database on the run's shared Postgres. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const serverUrl = process.env.VIGIL_TEST_POSTGRES_URL;
  assert.ok(serverUrl, 'the test Postgres is started by vitest.config.ts');
  const name = `test_${randomBytes(8).toString('hex')}`;
  await queryOnce(serverUrl, `create database ${name}`);
  return {
    url: new URL(name, serverUrl).href,
    drop: async () => void (await queryOnce(serverUrl, `drop database if exists ${name} with (force)`)),
  };
}
