import { createPostgresBackend, createRedisBackend, runMigrations, withBackend } from 'bullmq';
import type { BackendClasses, IQueueBackend, Job, Queue } from 'bullmq';
import { createPool } from './database/database.ts';
import { messageOf, Refusal } from './errors.ts';
import type { Log } from './log.ts';
import type { Stoppable } from './repeat.ts';

export type JobQueue = Pick<Queue, 'add' | 'upsertJobScheduler' | 'removeJobScheduler' | 'getJobSchedulers'>;

/** BullMQ on either backend. Any job may run twice and the whole queue may be wiped. */
export interface Queues {
  get(name: string): JobQueue;
  work(name: string, concurrency: number, process: (job: Job) => Promise<void>): Stoppable;
  close(): Promise<void>;
}

/** Each worker keeps one connection for good, so the pool must be well above the number of queues. */
const POSTGRES_POOL_SIZE = 12;

function queuesOn<Backend extends IQueueBackend, Connection>(
  classes: BackendClasses<Backend, Connection>,
  connection: Connection,
  log: Log,
  disconnect: () => Promise<void>,
): Queues {
  const open = new Map<string, JobQueue & Pick<Queue, 'close'>>();
  const noteError = (error: Error): void => log.warn({ err: error }, 'the queue reported an error');
  return {
    get(name) {
      let queue = open.get(name);
      if (!queue) {
        const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
        queue = new classes.Queue(name, { connection, defaultJobOptions }).on('error', noteError);
        open.set(name, queue);
      }
      return queue;
    },
    work(name, concurrency, process) {
      // Short locks, because a killed worker's job keeps its agent from waking until the lock lapses.
      const timings = { lockDuration: 6_000, stalledInterval: 3_000, runRetryDelay: 500 };
      const worker = new classes.Worker(name, process, { connection, concurrency, ...timings });
      worker.on('error', noteError);
      worker.on('failed', (_job, error) => noteError(error));
      return { stop: () => worker.close() };
    },
    async close() {
      await Promise.all([...open.values()].map((queue) => queue.close()));
      await disconnect();
    },
  };
}

async function openOnRedis(url: string, log: Log): Promise<Queues> {
  const { Redis } = await import('ioredis');
  const redis = new Redis(url, { maxRetriesPerRequest: null, lazyConnect: true });
  redis.setMaxListeners(0);
  let lastError: unknown;
  redis.on('error', (error) => (lastError = error));
  await redis.connect().catch((error: unknown) => {
    redis.disconnect();
    throw new Refusal('unavailable', `Cannot connect to Redis: ${messageOf(lastError ?? error)}`);
  });
  return queuesOn(withBackend(createRedisBackend), redis, log, () => Promise.resolve(redis.disconnect()));
}

async function openOnPostgres(url: string, log: Log): Promise<Queues> {
  const pool = createPool(url, log, { max: POSTGRES_POOL_SIZE, options: '-c search_path=bullmq,public' });
  // Every queue and worker listens for the pool's errors.
  pool.setMaxListeners(0);
  const client = await pool.connect();
  try {
    await runMigrations(client);
  } finally {
    client.release();
  }
  return queuesOn(withBackend(createPostgresBackend), pool, log, () => pool.end());
}

export function openQueues(databaseUrl: string, redisUrl: string | undefined, log: Log): Promise<Queues> {
  return redisUrl ? openOnRedis(redisUrl, log) : openOnPostgres(databaseUrl, log);
}
