import { expect, test } from 'vitest';
import { finishedRun, hire, logOf, query, runningAgent, runsOf, shell } from '#core/company.fixtures.ts';
import { IDLE_RUN_DAYS, pruneIdleRuns, pruneTranscripts, TRANSCRIPT_DAYS } from '#core/runs/retention.ts';
import { expectSoundRecords, openFund, order, steady, trade, writeQuotes } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { openLiveDesk, startVenue } from '#testing/venues.ts';
import { pruneQuotes } from './retention.ts';

const SCRAPER = 'a-made-up-metrics-token';
const vigil = useInstance(() => ({ VIGIL_METRICS_TOKEN: SCRAPER }));
const scrape = (token: string) =>
  fetch(`${vigil.instance.url}/api/metrics`, { headers: { authorization: `Bearer ${token}` } });
const daysOn = (days: number) => Date.now() + days * 86_400_000;

test('metrics tell of queues, feeds, orders, denials and spend, and their token opens nothing else', async () => {
  const at = await startVenue('kalshi');
  const desk = await openLiveDesk(vigil, at);
  await trade(desk, order(at.market, 10, { price: '0.52' }));
  const [{ code }] = (await desk.post('/proposals', order(at.market, 900_000, { price: '0.52' }))).denials;
  const { api, agentId } = await runningAgent(vigil, desk);
  await api.post('/costs', { clientId: 'one', agentId, amount: '1.25', description: 'A call' });

  const company = `company="${desk.companyId}"`;
  const lines = (await (await scrape(SCRAPER)).text()).split('\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      'vigil_queue_running{queue="general"} 1',
      'vigil_queue_lag_seconds{queue="quant"} 0',
      `vigil_denials_total{${company},code="${code}"} 1`,
      'vigil_order_latency_seconds_count{venue="kalshi"} 1',
      'vigil_verdict_seconds_count 2',
      `vigil_spend_dollars{${company}} 1.25`,
      `vigil_desk_up{${company},state="active"} 1`,
      expect.stringMatching(`^vigil_feed_age_seconds\\{${company},venue="kalshi"\\} \\d`),
    ]),
  );
  expect([(await scrape(ADMIN_TOKEN)).status, (await scrape('wrong')).status]).toEqual([200, 401]);
  expect((await vigil.api.withToken(SCRAPER).send('GET', '/status')).status).toBe(401);
});

test('old quotes and idle runs go, and the ledger, the trail and what lies behind a decision stay', async () => {
  const [traded, watched] = ['kalshi:TRADED', 'kalshi:WATCHED'];
  const quotes = (second: number) => [...steady(traded)(second), ...steady(watched)(second)];
  const desk = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, quotes)], speed: 1 });
  const propose = `console.log('Why I buy.');
    const reply = await fetch(process.env.VIGIL_URL + '/api/v1/companies/' + process.env.VIGIL_COMPANY_ID + '/proposals', { method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.VIGIL_TOKEN, 'content-type': 'application/json' }, body: process.argv[1] });
    process.exitCode = reply.ok ? 0 : 1;`;
  const runtime = {
    kind: 'process',
    command: process.execPath,
    args: ['-e', propose, JSON.stringify(order(traded, 10))],
  };
  const [trader, idler, failer] = [
    await hire(desk, { role: 'trader', runtime }),
    await hire(desk, { runtime: shell('echo idle') }),
    await hire(desk, { runtime: shell('cd; test -e once || { touch once; false; }') }),
  ];
  for (const agent of [trader, idler, failer]) {
    for (const count of [1, 2, 3]) {
      await desk.post(`/agents/${agent.id}/wake`);
      await expect
        .poll(async () => (await runsOf(desk, agent)).filter(({ finishedAt }) => finishedAt).length)
        .toBe(count);
    }
  }
  const fill = await desk.find('/fills');
  await query(
    vigil,
    `insert into candles select '${desk.companyId}', market, minute * 60000, 1, 1, 1, 1, 0 from unnest(array['${traded}', '${watched}']) market, generate_series(1, 5) minute`,
  );
  const kept = async () => [
    await desk.get(`/fills/${fill.id}/replay`),
    await desk.list('/ledger'),
    await desk.list(`/audit?agentId=${idler.id}`),
  ];
  const before = await kept();

  const { core } = vigil.instance;
  await pruneIdleRuns(core, daysOn(IDLE_RUN_DAYS - 1));
  expect(await runsOf(desk, idler)).toHaveLength(3);
  await Promise.all([pruneQuotes(core), pruneIdleRuns(core, daysOn(IDLE_RUN_DAYS + 1))]);
  await pruneTranscripts(core, daysOn(TRANSCRIPT_DAYS + 1));

  expect(
    await query(vigil, 'select market_id, count(*)::int from candles where start_ms < 1e6 group by 1'),
  ).toEqual([{ market_id: traded, count: 5 }]);
  expect(
    await Promise.all([trader, idler, failer].map(async (agent) => (await runsOf(desk, agent)).length)),
  ).toEqual([2, 1, 3]);
  expect(await logOf(desk, await finishedRun(desk, idler))).toEqual([]);
  expect(await logOf(desk, before[0].runs[0])).toMatchObject([{ text: 'Why I buy.' }]);
  expect(await kept()).toEqual(before);
  await expectSoundRecords(desk);
});
