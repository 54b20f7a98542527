import { Redis } from 'ioredis';
import type { Queue } from 'bullmq';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { useInstance, type TestInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { startRedis, type TestRedis } from '#testing/redis.ts';
import {
  auditOf,
  finishedRun,
  hire,
  newCompany,
  nextRun,
  query,
  runningAgent,
  runsOf,
} from '../company.fixtures.ts';
import { times, waitingWakes } from '../company.fixtures.ts';
import { scheduleHeartbeats } from './heartbeats.ts';
import { ringWaitingWakes } from './wake.ts';

const hourly = { name: 'Hourly', everySeconds: 3_600 };
const newYear = { name: 'New year', cron: '0 9 1 1 *', timeZone: 'Asia/Tokyo' };

function onEitherBackend(vigil: TestInstance, wipeQueue: () => Promise<unknown>) {
  const schedulersOf = async (agent: { id: string }, queue = 'general') =>
    (await vigil.instance.core.queues.get(queue).getJobSchedulers()).filter(({ key }) =>
      key.startsWith(agent.id),
    );

  test('an interval runs the agent at once, and again and again', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { heartbeats: [{ name: 'Pulse', everySeconds: 1 }] });
    const first = await finishedRun(company, agent);
    const second = await finishedRun(company, agent, (run) => run.id > first.id);
    expect(second.wakes).toEqual([{ reason: 'heartbeat', cause: 'heartbeat:Pulse' }]);
  });

  test("a cron pattern is due at its zone's time, on its role's queue", async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { role: 'risk', heartbeats: [newYear] });
    // Nine in Tokyo is midnight in UTC.
    const next = Date.UTC(new Date().getUTCFullYear() + 1, 0, 1);
    await expect.poll(() => schedulersOf(agent, 'risk')).toMatchObject([{ next }]);
    expect(await runsOf(company, agent)).toEqual([]);

    const [job] = await (vigil.instance.core.queues.get('risk') as Queue).getDelayed();
    await job!.promote();
    expect((await finishedRun(company, agent)).wakes).toEqual([
      { reason: 'heartbeat', cause: 'heartbeat:New year' },
    ]);
  });

  test('schedulers follow an edit, a pause and a resume, and an unchanged one is left alone', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { heartbeats: [hourly] });
    const path = `/agents/${agent.id}`;
    await finishedRun(company, agent);
    const [kept] = await schedulersOf(agent);
    await company.patch(path, { heartbeats: [hourly, newYear] });
    await expect.poll(() => schedulersOf(agent)).toHaveLength(2);
    expect(await schedulersOf(agent)).toContainEqual(kept);

    await company.patch(path, { heartbeats: [{ ...newYear, timeZone: 'UTC' }] });
    await expect.poll(() => schedulersOf(agent)).toMatchObject([{ tz: 'UTC' }]);
    await company.post(`${path}/pause`);
    await expect.poll(() => schedulersOf(agent)).toEqual([]);
    await company.post(`${path}/resume`);
    await expect.poll(() => schedulersOf(agent)).toHaveLength(1);
  });

  test('every zone that is accepted can be scheduled', async () => {
    const company = await newCompany(vigil);
    const zones = ['utc', 'EST', 'america/new_york', '+05:30', '-03', 'Etc/GMT+12', 'Z'];
    const replies = await times(zones.length, (index) =>
      company.send('POST', '/agents', {
        name: 'A',
        role: 'ceo',
        heartbeats: [{ ...newYear, timeZone: zones[index] }],
      }),
    );
    const hired = replies.filter(({ status }) => status === 201);
    expect(hired.length).toBeGreaterThan(3);
    await scheduleHeartbeats(vigil.instance.core);
    for (const { body } of hired) expect(await schedulersOf(body)).toHaveLength(1);
  });

  test('wakes during a run merge into one more run, never a second at once', async () => {
    const company = await newCompany(vigil);
    const first = await runningAgent(vigil, company);
    const agent = { id: first.agentId };
    await times(10, () => company.post('/messages', { toId: agent.id, body: 'More' }));
    await times(10, () => company.post(`/agents/${agent.id}/wake`));
    expect(await runsOf(company, agent)).toHaveLength(1);

    await first.finish();
    const { wakes } = await (await nextRun(vigil, company, agent)).finish();
    expect(wakes.map(({ reason }: any) => reason)).toEqual([...Array(10).fill('board-message'), 'manual']);
    expect(await waitingWakes(vigil, agent.id)).toEqual([]);
    expect(await auditOf(company, 'runs.start')).toHaveLength(2);
  });

  test('a wipe during a run loses neither a heartbeat nor a waiting wake', async () => {
    const company = await newCompany(vigil);
    const run = await runningAgent(vigil, company, { heartbeats: [newYear] });
    const agent = { id: run.agentId };
    await expect.poll(() => schedulersOf(agent)).toHaveLength(1);
    await company.post(`/agents/${agent.id}/wake`);
    await wipeQueue();
    await run.finish();
    await query(vigil, `update wakes set created_at = created_at - interval '1 minute'`);
    await Promise.all([scheduleHeartbeats(vigil.instance.core), ringWaitingWakes(vigil.instance.core)]);
    expect(await schedulersOf(agent)).toHaveLength(1);
    await nextRun(vigil, company, agent);
  });

  test('a start on a wiped queue restores both by itself', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { heartbeats: [newYear] });
    await vigil.restart(async () => {
      await wipeQueue();
      await query(
        vigil,
        `insert into wakes values (gen_random_uuid(), '${company.companyId}', '${agent.id}', 'manual', null, 0, now() - interval '1 minute')`,
      );
    });
    expect((await finishedRun(company, agent)).wakes).toEqual([{ reason: 'manual', cause: null }]);
    await expect.poll(() => schedulersOf(agent)).toHaveLength(1);
  });
}

// The queue complains of the jobs that a wipe takes from under it.
const quiet = { VIGIL_LOG_LEVEL: 'error' };

describe('on Postgres', () => {
  const vigil = useInstance(() => quiet);
  onEitherBackend(vigil, async () => {
    const tables = await query(
      vigil,
      `select tablename from pg_tables where schemaname = 'bullmq' and tablename !~ 'migration'`,
    );
    for (const { tablename } of tables) await query(vigil, `delete from bullmq.${tablename}`);
  });
});

describeNeeding(['redis'], 'on Redis', () => {
  let redis: TestRedis;
  beforeAll(async () => void (redis = await startRedis()));
  afterAll(() => redis.kill());
  const vigil = useInstance(() => ({ ...quiet, REDIS_URL: redis.url }));
  onEitherBackend(vigil, async () => {
    const client = new Redis(redis.url);
    await client.flushall();
    client.disconnect();
  });

  test('a wake made while Redis is down runs when it is back', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company);
    await redis.kill();
    await company.post(`/agents/${agent.id}/wake`);
    await query(vigil, `update wakes set created_at = created_at - interval '1 minute'`);
    redis = await startRedis(redis.port);
    expect((await finishedRun(company, agent)).status).toBe('succeeded');
  });

  test('Vigil can be stopped while Redis is down', async () => {
    const company = await newCompany(vigil);
    await redis.kill();
    const agent = await hire(company, { heartbeats: [hourly] });
    await vigil.restart(async () => void (redis = await startRedis(redis.port)));
    expect((await finishedRun(company, agent)).status).toBe('succeeded');
  });
});
