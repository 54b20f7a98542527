import { createPostgresBackend, createRedisBackend, runMigrations, withBackend } from 'bullmq';
import type { BackendClasses, IQueueBackend, Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { createPool } from './database/database.ts';
import { messageOf, Refusal } from './errors.ts';
import type { Log } from './log.ts';
import { pause, type Stoppable } from './repeat.ts';

export type JobQueue = Pick<Queue, 'add' | 'upsertJobScheduler' | 'removeJobScheduler' | 'getJobSchedulers'>;

/** BullMQ on either backend. Any job may run twice and the whole queue may be wiped. */
export interface Queues {
  readonly backend: 'postgres' | 'redis';
  isReachable(): Promise<boolean>;
  get(name: string): JobQueue;
  work(name: string, concurrency: number, process: (job: Job) => Promise<void>): Stoppable;
  close(): Promise<void>;
}

/** Each worker keeps one connection for good, so the pool must be well above the number of queues. */
const POSTGRES_POOL_SIZE = 12;
const CLOSE_WAIT_MS = 1_500;
const ERROR_LOG_GAP_MS = 1_000;

interface Link<Connection> {
  readonly backend: Queues['backend'];
  readonly ping: () => Promise<unknown>;
  readonly forQueues: Connection;
  readonly forWorkers: Connection;
  readonly disconnect: () => Promise<void> | void;
}

function queuesOn<Backend extends IQueueBackend, Connection>(
  classes: BackendClasses<Backend, Connection>,
  link: Link<Connection>,
  log: Log,
): Queues {
  const open = new Map<string, JobQueue & Pick<Queue, 'close'>>();
  let quietUntilMs = 0;
  // In an outage BullMQ reports every failed attempt, which would flood the log.
  const noteError = (error: Error): void => {
    // It says this of a job that ended during the renewal. One that truly lost its lock only runs again.
    if (error.message.startsWith('could not renew lock')) return log.debug({ err: error }, 'a lock lapsed');
    if (performance.now() < quietUntilMs) return;
    quietUntilMs = performance.now() + ERROR_LOG_GAP_MS;
    log.warn({ err: error }, 'the queue reported an error');
  };
  return {
    backend: link.backend,
    isReachable: () =>
      link.ping().then(
        () => true,
        () => false,
      ),
    get(name) {
      let queue = open.get(name);
      if (!queue) {
        const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
        queue = new classes.Queue(name, { connection: link.forQueues, defaultJobOptions }).on(
          'error',
          noteError,
        );
        open.set(name, queue);
      }
      return queue;
    },
    work(name, concurrency, process) {
      // Short locks, because a killed worker's job keeps its agent from waking until the lock lapses.
      const timings = { lockDuration: 6_000, stalledInterval: 3_000, runRetryDelay: 500 };
      const underWay = new Set<Promise<void>>();
      const track = (job: Job): Promise<void> => {
        const work = process(job).finally(() => underWay.delete(work));
        underWay.add(work);
        return work;
      };
      const worker = new classes.Worker(name, track, {
        connection: link.forWorkers,
        concurrency,
        ...timings,
      });
      worker.on('error', noteError);
      worker.on('failed', (_job, error) => noteError(error));
      return {
        async stop() {
          const closed = worker.close();
          await Promise.allSettled(underWay);
          // Without its server, a worker would wait for ever to report its last jobs. They will run again.
          const waiting = new AbortController();
          await Promise.race([closed, pause(CLOSE_WAIT_MS, waiting.signal)]).finally(() => waiting.abort());
          await Promise.allSettled(underWay);
        },
      };
    },
    async close() {
      await Promise.all([...open.values()].map((queue) => queue.close()));
      await link.disconnect();
    },
  };
}

async function connectToRedis(url: string, maxRetriesPerRequest: number | null): Promise<Redis> {
  const { Redis: Client } = await import('ioredis');
  const redis = new Client(url, { maxRetriesPerRequest, lazyConnect: true });
  redis.setMaxListeners(0);
  let lastError: unknown;
  redis.on('error', (error) => (lastError = error));
  await redis.connect().catch((error: unknown) => {
    redis.disconnect();
    throw new Refusal('unavailable', `Cannot connect to Redis: ${messageOf(lastError ?? error)}`);
  });
  return redis;
}

async function openOnRedis(url: string, log: Log): Promise<Queues> {
  using stack = new DisposableStack();
  const held = (redis: Redis): Redis => stack.adopt(redis, () => redis.disconnect());
  // While Redis is down, adding a job fails rather than piling up in memory: the sweeper adds it later.
  const forQueues = held(await connectToRedis(url, 0));
  const forWorkers = held(await connectToRedis(url, null));
  const connections = stack.move();
  const link: Link<Redis> = {
    backend: 'redis',
    ping: () => forQueues.ping(),
    forQueues,
    forWorkers,
    disconnect: () => connections.dispose(),
  };
  return queuesOn(withBackend(createRedisBackend), link, log);
}

async function openOnPostgres(url: string, log: Log): Promise<Queues> {
  // A job that a crash loses is made again from its wake, so the queue need not wait for the disk.
  const options = '-c search_path=bullmq,public -c synchronous_commit=off';
  const pool = createPool(url, log, { max: POSTGRES_POOL_SIZE, options });
  // Every queue and worker listens for the pool's errors.
  pool.setMaxListeners(0);
  const client = await pool.connect();
  try {
    await runMigrations(client);
  } finally {
    client.release();
  }
  const link: Link<typeof pool> = {
    backend: 'postgres',
    ping: () => pool.query('select'),
    forQueues: pool,
    forWorkers: pool,
    disconnect: () => pool.end(),
  };
  return queuesOn(withBackend(createPostgresBackend), link, log);
}

export function openQueues(databaseUrl: string, redisUrl: string | undefined, log: Log): Promise<Queues> {
  return redisUrl ? openOnRedis(redisUrl, log) : openOnPostgres(databaseUrl, log);
}
