import { sql } from 'kysely';
import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { id, time } from '../actions/fields.ts';
import { troublesOf } from '../alerts/troubles.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import { isAlive } from './processes.ts';
import { queueLoadSchema, readQueueLoads } from './queue-load.ts';

const LAG_SECONDS_MAX = 60;
export const BACKUP_ACTION = 'instance.backup';

const statusSchema = z
  .object({
    problems: z.array(z.string()).describe('Empty when all is well.'),
    processes: z.array(
      z.object({
        kind: z.enum(['server', 'worker']),
        host: z.string(),
        pid: z.int(),
        roles: z.array(z.string()),
        version: z.string(),
        alive: z.boolean(),
        startedAt: time,
        seenAt: time,
      }),
    ),
    queueBackend: z.enum(['postgres', 'redis']),
    queues: z.array(queueLoadSchema),
    companies: z.array(z.object({ id, name: z.string() })),
    databaseBytes: z.int(),
    lastBackupAt: time.nullable().describe('When a server last sent one whole.'),
  })
  .meta({ id: 'InstanceStatus' });

export type InstanceStatus = z.input<typeof statusSchema>;

export async function readDatabaseBytes({ db }: Core): Promise<number> {
  return (await sql<{ bytes: number }>`select pg_database_size(current_database()) as bytes`.execute(db))
    .rows[0]!.bytes;
}

export const getStatus = defineQuery({
  name: 'instance.status',
  summary: "Read the instance's processes, queues and problems",
  route: 'GET /status',
  access: 'operator',
  input: z.strictObject({}),
  output: statusSchema,
  async handler({ core, db }) {
    const processes = await db
      .selectFrom('processes')
      .selectAll()
      .select(isAlive.as('alive'))
      .orderBy('startedAt')
      .execute();
    const queues = await readQueueLoads(core);
    const companies = await db.selectFrom('companies').select(['id', 'name']).orderBy('id').execute();
    const backup = await db
      .selectFrom('auditEntries')
      .select('at')
      .where((row) => row.and({ chainId: INSTANCE_CHAIN, action: BACKUP_ACTION }))
      .orderBy('seq', 'desc')
      .limit(1)
      .executeTakeFirst();

    const problems = (await core.queues.isReachable()) ? [] : ['The job queue does not answer.'];
    for (const { name, lagSeconds } of queues) {
      if (!processes.some(({ alive, roles }) => alive && roles.includes(name)))
        problems.push(`No process has the role ${name}.`);
      else if (lagSeconds > LAG_SECONDS_MAX)
        problems.push(`A ${name} agent has waited ${Math.round(lagSeconds)} s to run.`);
    }
    for (const company of companies) {
      const troubles = await troublesOf(core.registry, { db, companyId: company.id });
      problems.push(...troubles.map(({ title }) => `${company.name}: ${title}.`));
    }
    const databaseBytes = await readDatabaseBytes(core);
    return {
      problems,
      processes,
      queueBackend: core.queues.backend,
      queues,
      companies,
      databaseBytes,
      lastBackupAt: backup?.at ?? null,
    };
  },
});
