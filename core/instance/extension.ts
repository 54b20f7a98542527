import { ONE } from '#base/money/index.ts';
import { restoredTokenActions } from '../backups/token-actions.ts';
import { companySpend } from '../budgets/spend.ts';
import type { Extension } from '../registry.ts';
import { pruneIdleRuns, pruneTranscripts } from '../runs/retention.ts';
import type { Gauge } from './metrics.ts';
import { readQueueLoads, type QueueLoad } from './queue-load.ts';
import { getStatus, readDatabaseBytes } from './status.ts';

const HOUR_MS = 3_600_000;

const queueGauge = (name: string, help: string, field: Exclude<keyof QueueLoad, 'name'>): Gauge => ({
  kind: 'gauge',
  name,
  help,
  labelNames: ['queue'],
  read: async (core) =>
    (await readQueueLoads(core)).map((load) => ({ labels: { queue: load.name }, value: load[field] })),
});

const metrics: Gauge[] = [
  queueGauge('vigil_queue_lag_seconds', 'How long the first agent that is due has waited.', 'lagSeconds'),
  queueGauge('vigil_queue_waiting', 'Agents that are due to run.', 'waiting'),
  queueGauge('vigil_queue_running', 'Runs under way.', 'running'),
  {
    kind: 'gauge',
    name: 'vigil_spend_dollars',
    help: "What a company's agents have spent this month.",
    labelNames: ['company'],
    async read({ db }) {
      const companies = await db.selectFrom('companies').select(['id', companySpend]).execute();
      return companies.map(({ id, spent }) => ({ labels: { company: id }, value: spent / ONE }));
    },
  },
  {
    kind: 'gauge',
    name: 'vigil_database_bytes',
    help: 'The size of the database.',
    labelNames: [],
    read: async (core) => [{ labels: {}, value: await readDatabaseBytes(core) }],
  },
];

export const instanceExtension: Extension = {
  actions: [getStatus, ...restoredTokenActions],
  metrics,
  chores: [
    { name: 'pruning old transcripts', pauseMs: HOUR_MS, run: (core) => pruneTranscripts(core) },
    { name: 'pruning idle runs', pauseMs: HOUR_MS, run: (core) => pruneIdleRuns(core) },
  ],
};
