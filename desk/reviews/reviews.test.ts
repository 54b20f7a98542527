import { expect, test, vi } from 'vitest';
import { newPerson, refusal, runningAgent } from '#core/company.fixtures.ts';
import { hasNewsSince } from '#desk/forecasts/news-since.ts';
import { openFund, order, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { hasTradedSince } from './activity.ts';
import { badBuiltInQuant, firstRounds, LATE, runAgain, settle } from './reviews.fixtures.ts';

vi.setConfig({ testTimeout: 120_000 });
const vigil = useInstance();

const markets = {
  'kalshi:A1': { event: 'A', result: 'no' },
  'kalshi:A2': { event: 'A', result: 'yes' },
  'kalshi:B': { event: 'B', result: 'no' },
  'polymarket:B': { event: 'b', result: 'no' },
  'kalshi:C1': { event: 'C', result: 'yes' },
  'kalshi:C2': { event: 'C', result: '' },
};

/** At 49¢, then at 39¢, and settled after five minutes. */
function openDesk() {
  const quotesAt = (second: number) =>
    Object.entries(markets).flatMap(([market, { event, result }]) => {
      if (second === 300 && result) return { market, event, result, bid: 0.38, ask: 0.4 };
      if (second > 300 && result) return [];
      return second < 200 ? { market, event } : { market, event, bid: 0.38, ask: 0.4 };
    });
  return openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, quotesAt)],
    strategies: [],
    speed: 1,
  });
}

const says = (market: string, probability: number, more = {}) => ({
  market,
  probability,
  reason: 'A hunch.',
  ...more,
});

test('a forecaster is scored once an event, on its first view of each market, when all of them have settled', async () => {
  const company = await openDesk();
  await company.post('/pairs', { kalshi: 'kalshi:B', polymarket: 'polymarket:B' });
  const { api, agentId } = await runningAgent(vigil, company, { name: 'Fresh Eyes', role: 'quant' });
  await api.post('/forecasts', says('kalshi:A1', 0.49));
  await company.put('/strategies/fresh-eyes/capital', { capital: '200' });
  const forecasts: any[] = [];
  for (const market of Object.keys(markets)) {
    forecasts.push(await api.post('/forecasts', says(market, 0.69)));
    await api.post('/forecasts', says(market, 0.01, { strategy: 'a-second-try' }));
  }
  await company.post(`/agents/${agentId}/pause`);
  await trade(company, order('kalshi:A1', 100, { forecastId: forecasts[0].id }));
  await trade(company, order('kalshi:A2', 40, { forecastId: forecasts[1].id }));
  await company.post('/costs', { clientId: 'one', agentId, amount: '3' });
  await company.patch('/desk', { speed: 300 });
  await expect.poll(async () => (await company.list('/settlements')).length, { timeout: 30_000 }).toBe(2);

  const { verdict, findings } = await company.post('/reviews', { agentId });
  const found = Object.fromEntries(findings.map((finding) => [finding.measure, finding]));
  const [onNo, onYes] = [0.49 ** 2 - 0.69 ** 2, 0.51 ** 2 - 0.31 ** 2];
  expect(verdict).toBe('too_early');
  expect(found['brier-gain'].test.events).toBe(2);
  expect(found['brier-gain'].value).toBeCloseTo(((onNo + onYes) / 2 + onNo) / 2, 9);
  expect(found['closing-line-value'].value).toBeCloseTo(-0.1, 9);
  expect(found['net-profit'].value).toBe(Number((await company.get('/portfolio')).profit));
  expect(found['net-profit'].value).toBeLessThan(-30);
  expect(found['cost-per-market'].value).toBe(0.5);
});

test("nobody forecasts on an agent's record, or its capital, but the agent", async () => {
  const company = await openDesk();
  const [one, namesake] = [
    await runningAgent(vigil, company, { role: 'quant' }),
    await runningAgent(vigil, company, { role: 'quant' }),
  ];
  const view = says('kalshi:B', 0.6);
  expect(await one.api.post('/forecasts', view)).toMatchObject({ strategy: 'clerk', shadow: true });
  await company.put('/strategies/clerk/capital', { capital: '200' });
  expect(await one.api.post('/forecasts', view)).toMatchObject({ strategy: 'clerk', shadow: false });
  expect(await namesake.api.post('/forecasts', view)).toMatchObject({
    strategy: `clerk-${namesake.agentId.slice(-8)}`,
    shadow: true,
  });
  for (const api of [namesake.api, (await newPerson(vigil, company, 'quant')).api])
    expect((await api.send('POST', '/forecasts', { ...view, strategy: 'clerk' })).status).toBe(409);
  expect(await company.send('POST', '/forecasts', view)).toEqual(refusal(400, 'strategy'));
  for (const { agentId } of [one, namesake]) await company.post(`/agents/${agentId}/pause`);
});

test('a heartbeat has work for a quant after a new market or signal, and for a CEO after a fill', async () => {
  const start = new Date();
  const company = await openDesk();
  const records = { db: vigil.instance.core.db, companyId: company.companyId };
  await expect.poll(async () => (await company.list('/markets')).length).toBe(6);
  const since = new Date();
  const work = async () => [await hasNewsSince(records, since), await hasTradedSince(records, since)];
  expect(await hasNewsSince(records, start)).toBe(true);
  expect(await work()).toEqual([false, false]);
  await company.post('/signals', {
    market: 'kalshi:B',
    key: 'one',
    kind: 'price',
    direction: 'yes',
    strength: 1,
    summary: 'It rose.',
  });
  expect(await work()).toEqual([true, false]);
  await trade(company, order('kalshi:B', 10));
  expect(await work()).toEqual([true, true]);
});

test('bad parameters start no shadow, and a shadow ends when a person changes its strategy', async () => {
  const { company, ceo, quant } = await badBuiltInQuant(vigil);
  await company.post('/strategies', { name: 'trend' });
  const start = (parameters) =>
    company.send('POST', '/successions', { agentId: quant.id, diagnosis: 'Too bold.', parameters });
  for (const [parameters, words] of [
    [{}, 'is required'],
    [{ missing: { weight: 0.5 } }, 'not a strategy'],
    [{ trend: { fast: 3 } }, 'no capital'],
    [{ bold: { weight: 2 } }, 'at most 1'],
    [{ bold: { width: 0.5 } }, 'no parameter'],
    [{ bold: { weight: 1 } }, 'changes nothing'],
  ] as const)
    expect(await start(parameters)).toEqual(refusal(400, words));
  expect(await company.list('/agents')).toHaveLength(5);

  expect((await start({ bold: { weight: 0.1 } })).status).toBe(201);
  await firstRounds(company);
  await settle(company, LATE);
  await company.post('/strategies', { name: 'bold', params: { weight: 0.5 } });
  expect((await company.post('/reviews', { agentId: quant.id })).verdict).toBe('too_early');
  await company.post(`/agents/${ceo.id}/resume`);
  await runAgain(company, ceo);
  expect((await company.find('/successions')).status).toBe('ended');
});
