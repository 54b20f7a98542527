import { expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from '#testing/needs.ts';
import { createTestDatabase } from '#testing/postgres.ts';
import { startRedis } from '#testing/redis.ts';
import { createLog } from './log.ts';
import { openQueues, type Queues } from './queue.ts';

const log = createLog('silent');

/** Stops a worker in the middle of a job, after `lose` has taken its server away. */
async function stopDuringOutage(queues: Queues, lose: () => Promise<unknown>): Promise<string[]> {
  const events: string[] = [];
  const gate = Promise.withResolvers<void>();
  const worker = queues.work('test', 1, async () => {
    events.push('started');
    await gate.promise;
    events.push('finished');
  });
  await queues.get('test').add('job', {});
  await expect.poll(() => events).toContain('started');
  await lose();
  await queues
    .get('test')
    .add('job', {})
    .catch(() => events.push('refused'));
  setTimeout(() => gate.resolve(), 50);
  await worker.stop();
  events.push('stopped');
  await queues.close();
  return events;
}

const inOrder = ['started', 'refused', 'finished', 'stopped'];

test('processes that open the queue together on a new database share its jobs, each once', async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  const all = await Promise.all([1, 2].map(() => openQueues(url, undefined, log)));
  const done: number[] = [];
  const workers = all.map((queues) => queues.work('test', 4, async (job) => void done.push(job.data)));
  const jobs = Array.from({ length: 20 }, (_, index) => index + 1);
  await Promise.all(jobs.map((job) => all[job % 2]!.get('test').add('job', job)));
  await expect.poll(() => done.length).toBeGreaterThanOrEqual(jobs.length);
  await Promise.all(workers.map((worker) => worker.stop()));
  await Promise.all(all.map((queues) => queues.close()));
  expect(done.toSorted((left, right) => left - right)).toEqual(jobs);
});

test('without Postgres a job is refused, and a worker still finishes its own and stops', async () => {
  const { url, drop } = await createTestDatabase();
  expect(await stopDuringOutage(await openQueues(url, undefined, log), drop)).toEqual(inOrder);
});

describeNeeding(['redis'], 'without Redis', () => {
  test('a job is refused, a worker still finishes its own and stops, and a start says why it cannot', async () => {
    const redis = await startRedis();
    onTestFinished(redis.kill);
    expect(await stopDuringOutage(await openQueues('', redis.url, log), redis.kill)).toEqual(inOrder);
    await expect(openQueues('', redis.url, log)).rejects.toThrow(/Cannot connect to Redis: .*ECONNREFUSED/);
  });
});
