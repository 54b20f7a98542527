import { CamelCasePlugin, Kysely, PostgresDialect, type ColumnType } from 'kysely';
import pg from 'pg';
import { codeOf, messageOf } from '../errors.ts';
import type { Log } from '../log.ts';
import { prepareRepeats } from './prepared.ts';

/** Each room adds the tables that it owns, by declaration merging. */
export interface Tables {}

export type Db = Kysely<Tables>;

/** A `jsonb` column. It is written as text, because the driver would send an array as a Postgres array. */
export type Json<Value> = ColumnType<Value, string, string>;
export type NullableJson<Value> = ColumnType<Value | null, string | null | undefined, string | null>;

// Both are shorter than any lease, so a frozen process loses its locks before its successor needs them.
const LOCK_TIMEOUT_MS = 4_000;
const IDLE_IN_TRANSACTION_TIMEOUT_MS = 3_000;

function parseInt8(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value)) throw new RangeError(`${text} is too large to be exact`);
  return value;
}

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, parseInt8);

export function createPool(url: string, log: Log, config: pg.PoolConfig = {}): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    lock_timeout: LOCK_TIMEOUT_MS,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_TIMEOUT_MS,
    ...config,
  });
  // An error event that nobody listens to would end the process. The query in flight reports it anyway.
  const noteLoss = (error: Error): void => log.debug({ err: error }, 'a database connection was lost');
  pool.on('error', noteLoss);
  pool.on('connect', (client) => prepareRepeats(client.on('error', noteLoss)));
  return pool;
}

export function openDatabase(url: string, log: Log, config: pg.PoolConfig = {}): Db {
  return new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: createPool(url, log, { types, ...config }) }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
}

/** Whether a failure is the database being down, full or too busy, so that the same request may work later. */
export function isDatabaseOutage(error: unknown): boolean {
  return (
    /^(ECONNRE|EPIPE|ETIMEDOUT|08|53|57P|55P03|25P03|40P01)/.test(codeOf(error) ?? '') ||
    /^(Connection terminated|timeout exceeded when trying|Client has encountered)/.test(messageOf(error)) ||
    messageOf(error).endsWith('is not currently accepting connections')
  );
}
