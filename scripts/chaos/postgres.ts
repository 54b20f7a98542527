import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { openDatabase, type Db } from '#base/database/database.ts';
import { createLog } from '#base/log.ts';
import { startEmbeddedPostgres, type EmbeddedPostgres } from '#base/postgres/embedded.ts';
import { readPidFile } from '#base/postgres/pid-file.ts';

const DOWN_MS = 1_500;

export interface Postgres extends AsyncDisposable {
  readonly url: string;
  /** The run's own connections. */
  readonly db: Db;
  /** An immediate shutdown, so the next start recovers from the write-ahead log. */
  crashAndRestart(): Promise<void>;
  wipeQueue(): Promise<void>;
  /** Every commit of an engine locks its desk's row first, so none is made during `work`. */
  withCommitsBlocked<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The server takes a new port at each start, so a relay gives it one that stays. */
export async function startPostgres(folder: string): Promise<Postgres> {
  // fsync guards only against a power cut, which the run does not stage.
  const start = (): Promise<EmbeddedPostgres> => startEmbeddedPostgres(folder, { fsync: 'off' });
  let server = await start();
  const relay = createServer({ noDelay: true }, (client: Socket) => {
    const upstream = connect({ host: '127.0.0.1', port: Number(new URL(server.url).port), noDelay: true });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const url = Object.assign(new URL(server.url), { port: (relay.address() as AddressInfo).port }).href;
  const db = openDatabase(url, createLog('error'), { idle_in_transaction_session_timeout: 0 });

  return {
    url,
    db,
    async crashAndRestart() {
      process.kill(readPidFile(path.join(folder, 'postgres'))!.pid, 'SIGQUIT');
      await sleep(DOWN_MS);
      await server.stop();
      server = await start();
    },
    async wipeQueue() {
      const { rows } = await sql<{ name: string }>`
        select tablename as name from pg_tables
        where schemaname = 'bullmq' and tablename not like '%migration%'`.execute(db);
      if (rows.length === 0) throw new Error('The queue has no tables to wipe.');
      for (const { name } of rows) await sql`delete from ${sql.id('bullmq', name)}`.execute(db);
    },
    withCommitsBlocked: (work) =>
      db.transaction().execute(async (locking) => {
        await locking
          .selectFrom('desks')
          .select('mode')
          .where('mode', '=', 'live')
          .forNoKeyUpdate()
          .execute();
        return work();
      }),
    async [Symbol.asyncDispose]() {
      await db.destroy();
      await server.stop();
      relay.close();
    },
  };
}
