import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { finishedRun, hire, runsOf, shell } from '#core/company.fixtures.ts';
import { runVigil, startVigil, startWorker } from '#testing/command.ts';
import { expectSoundRecords, order, trade } from '#testing/desk.ts';
import { ADMIN_TOKEN } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { createTestDatabase, queryOnce } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { startRedis } from '#testing/redis.ts';
import { expectAgreement, openLiveDesk, readyToTrade, startVenue } from '#testing/venues.ts';

vi.setConfig({ testTimeout: 180_000 });
const ownFolder = () => ['--data-dir', temporaryFolder()];

async function sharedStores() {
  const [database, redis] = [await createTestDatabase(), await startRedis()];
  onTestFinished(() => redis.kill().then(database.drop));
  return { DATABASE_URL: database.url, REDIS_URL: redis.url, VIGIL_SECRET_KEY: 'a-made-up-secret-key' };
}

describeNeeding(['redis'], 'servers and workers on one Postgres and one Redis', () => {
  test('beat once, hand a desk over after kill -9 with no doubled order, and outlive a flush', async () => {
    const env = await sharedStores();
    const [servers, workers] = await Promise.all([
      Promise.all([1, 2].map(() => startVigil([...ownFolder(), '--empty', '--roles', 'none'], env))),
      Promise.all([1, 2, 3].map(() => startWorker([...ownFolder(), '--roles', 'desk,general'], env))),
    ]);
    const { api } = servers[0]!;
    const sql = (statement: string) => queryOnce(env.DATABASE_URL, statement) as Promise<any[]>;
    const status = await runVigil(['status'], { VIGIL_URL: servers[1]!.url, VIGIL_TOKEN: ADMIN_TOKEN });
    expect([status.code, status.stdout.match(/^(server|worker) .* up /gm)?.length]).toEqual([1, 5]);
    expect(status.stdout).toContain('No process has the role quant.');

    const at = await startVenue('kalshi');
    const desk = await openLiveDesk({ api, databaseUrl: env.DATABASE_URL } as any, at);
    const viaOther = servers[1]!.api.inCompany(desk.companyId);
    await desk.patch('/desk/limits', { ordersPerMinute: 10_000 });
    const beating = await hire(desk, { heartbeats: [{ name: 'Often', everySeconds: 3 }] });
    const beats = async () => (await runsOf(desk, beating)).flatMap(({ wakes }) => wakes).length;

    const startedMs = Date.now();
    await expect.poll(beats, { timeout: 40_000, interval: 200 }).toBeGreaterThanOrEqual(4);
    expect(await beats()).toBeLessThanOrEqual((Date.now() - startedMs) / 3_000 + 2);

    const [holder] = await sql(
      `select pid from desks join processes on id = worker_id where company_id = '${desk.companyId}'`,
    );
    const proposals = Array.from({ length: 12 }, (_, index) =>
      order(at.market, index + 1, { price: '0.52' }),
    );
    const sent = proposals.map((proposal, index) =>
      sleep(index * 15).then(() => viaOther.send('POST', '/proposals', proposal)),
    );
    await sleep(100);
    workers.find(({ child }) => child.pid === holder.pid)!.child.kill('SIGKILL');
    await Promise.all(sent);
    await expect
      .poll(
        async () =>
          (
            await sql(
              `select pid from desks join processes on id = worker_id where company_id = '${desk.companyId}'`,
            )
          )[0].pid,
        { timeout: 30_000 },
      )
      .not.toBe(holder.pid);
    await readyToTrade(desk, at);
    for (const proposal of proposals) await desk.post('/proposals', proposal);
    await expect
      .poll(async () => (await desk.get('/desk')).workingOrders, { timeout: 60_000, interval: 200 })
      .toBe(0);
    await trade(desk, order(at.market, 50, { price: '0.52' }));
    const sizes = at.control.records().orders.map(({ filled }) => Number(filled));
    expect(sizes).toEqual([...new Set(sizes)]);
    await expectAgreement(desk, at);

    const survivors = workers.filter(({ child }) => child.pid !== holder.pid);
    const sleeper = await hire(desk);
    for (const { child } of survivors) child.kill('SIGSTOP');
    await desk.post(`/agents/${sleeper.id}/wake`);
    const redis = new Redis(env.REDIS_URL);
    await expect.poll(() => redis.llen('bull:general:wait')).toBeGreaterThan(0);
    await redis.flushall().finally(() => redis.disconnect());
    for (const { child } of survivors) child.kill('SIGCONT');
    expect(await finishedRun(desk, sleeper)).toMatchObject({ status: 'succeeded' });
    const beforeFlush = await beats();
    await expect.poll(beats, { timeout: 40_000, interval: 200 }).toBeGreaterThan(beforeFlush + 2);
    await expectSoundRecords(desk);
  });

  test('a stopping worker lets its run finish and gives up its desk, and two servers import one fund', async () => {
    const env = await sharedStores();
    const [{ api }] = await Promise.all(
      [1, 2].map(() => startVigil([...ownFolder(), '--roles', 'none', '--speed', '1'], env)),
    );
    const companies = await api.list('/companies');
    expect(companies).toHaveLength(1);
    const fund = api.inCompany(companies[0].id);
    const worker = await startWorker([...ownFolder(), '--roles', 'desk', 'general', '--drain', '60'], {
      ...env,
      VIGIL_LOG_LEVEL: 'info',
    });
    await expect.poll(() => fund.get('/desk')).toMatchObject({ running: true });

    const agent = await hire(fund, { runtime: shell('sleep 5') });
    await fund.post(`/agents/${agent.id}/wake`);
    await fund.find(`/runs?agentId=${agent.id}`);
    worker.child.kill('SIGTERM');
    await expect.poll(async () => (await fetch(`${worker.url}/api/health`)).status).toBe(503);
    expect((await fetch(`${worker.url}/api/health/live`)).status).toBe(200);
    expect(await worker.exited).toMatchObject({ code: 0 });
    expect(await runsOf(fund, agent)).toMatchObject([{ status: 'succeeded' }]);
    expect(await fund.get('/desk')).toMatchObject({ running: false });
    const logged = (await worker.allStderr())
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
    expect(logged).toContainEqual(
      expect.objectContaining({ msg: 'gave up a desk', companyId: fund.companyId }),
    );

    const refused = async (changes: object, ...args: string[]) =>
      (await runVigil(['worker', ...ownFolder(), ...args], { ...env, ...changes })).stderr;
    expect(await refused({ VIGIL_SECRET_KEY: 'another' })).toContain('another secret key');
    expect(await refused({ VIGIL_SECRET_KEY: '' })).toContain('needs VIGIL_SECRET_KEY');
    expect(await refused({ DATABASE_URL: '' })).toContain('needs DATABASE_URL');
    expect(await refused({}, '--roles', 'tradr')).toContain('"tradr" is not one of');
  });
});

test('--host listens on a second address, and needs a public one', async () => {
  const flags = [...ownFolder(), '--empty', '--host', '127.0.0.2'];
  expect((await runVigil(['start', ...flags])).stderr).toContain('needs VIGIL_PUBLIC_URL');
  const { printed } = await startVigil(flags, { VIGIL_PUBLIC_URL: 'http://vigil.invalid' });
  expect((await fetch(`http://127.0.0.2:${/127\.0\.0\.1:(\d+)/.exec(printed)![1]}/api/health`)).status).toBe(
    200,
  );
});
