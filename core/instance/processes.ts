import { hostname } from 'node:os';
import { sql, type Generated } from 'kysely';
import { repeat, type Stoppable } from '#base/repeat.ts';
import manifest from '../../package.json' with { type: 'json' };
import type { Core } from '../core.ts';

const REPORT_EVERY_MS = 5_000;
export const isAlive = sql<boolean>`seen_at > now() - interval '15 seconds'`;

interface Duties {
  readonly id: string;
  readonly kind: 'server' | 'worker';
  readonly roles: string[];
}

declare module '#base/database/database.ts' {
  interface Tables {
    processes: Duties & {
      host: string;
      pid: number;
      version: string;
      startedAt: Date;
      seenAt: Generated<Date>;
    };
  }
}

/** Keeps this process in the instance's status. One that dies stays listed as lost for an hour. */
export async function reportProcess({ db, log }: Core, duties: Duties): Promise<Stoppable> {
  const own = {
    ...duties,
    host: hostname(),
    pid: process.pid,
    version: manifest.version,
    startedAt: new Date(),
  };
  async function report(): Promise<void> {
    await db
      .with('forgotten', (query) =>
        query
          .deleteFrom('processes')
          .where('id', '!=', own.id)
          .where('seenAt', '<', sql<Date>`now() - interval '1 hour'`),
      )
      .insertInto('processes')
      .values(own)
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ ...own, seenAt: sql`now()` }))
      .execute();
  }
  await report();
  const reporting = repeat(log, 'reporting this process', REPORT_EVERY_MS, report);
  return {
    async stop() {
      await reporting.stop();
      // Without its database it will be listed as lost, which is no reason to fail a shutdown.
      await db
        .deleteFrom('processes')
        .where('id', '=', own.id)
        .execute()
        .catch(() => undefined);
    },
  };
}
