import { EventEmitter, once } from 'node:events';
import { sql, type RawBuilder } from 'kysely';
import pg from 'pg';
import type { Log } from '../log.ts';
import { repeat, type Stoppable } from '../repeat.ts';
import type { Db } from './database.ts';

const CHANNEL = 'vigil';
const RECONNECT_PAUSE_MS = 500;

/** A call that reaches every process when its transaction commits. */
export function notification(topic: string, message = ''): RawBuilder<unknown> {
  return sql`pg_notify(${CHANNEL}, ${`${topic} ${message}`})`;
}

export async function notify(db: Db, topic: string, message = ''): Promise<void> {
  await sql`select ${notification(topic, message)}`.execute(db);
}

/**
 * The process's one LISTEN connection, which mends itself. A notification is only a hint to look sooner:
 * one sent while the connection is down is lost, so listeners also poll.
 */
export class Notifications {
  readonly #topics = new EventEmitter().setMaxListeners(0);
  readonly #stopping = new AbortController();
  readonly #connection: Stoppable;

  constructor(url: string, log: Log) {
    this.#connection = repeat(log, 'listening to the database', RECONNECT_PAUSE_MS, () => this.#listen(url));
  }

  /** Gives the function that ends the subscription. */
  subscribe(topic: string, listener: (message: string) => void): () => void {
    this.#topics.on(topic, listener);
    return () => void this.#topics.off(topic, listener);
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    await this.#connection.stop();
  }

  async #listen(url: string): Promise<void> {
    const client = new pg.Client({ connectionString: url, keepAlive: true, connectionTimeoutMillis: 5_000 });
    client.on('error', () => undefined);
    client.on('notification', ({ payload = '' }) => {
      const space = payload.indexOf(' ');
      this.#topics.emit(payload.slice(0, space), payload.slice(space + 1));
    });
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
      await once(client, 'end', { signal: this.#stopping.signal });
    } catch (error) {
      if (!this.#stopping.signal.aborted) throw error;
    } finally {
      await client.end();
    }
  }
}
