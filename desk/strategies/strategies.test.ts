import { expect, test } from 'vitest';
import { newPerson, runningAgent } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import {
  expectSoundRecords,
  openFund,
  order,
  steady,
  TAPE_START_MS,
  trade,
  writeQuotes,
} from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { queryOnce } from '#testing/postgres.ts';
import { fileOf, priceNow, resume, SAYS_ITS_LEVEL } from './strategies.fixtures.ts';

const vigil = useInstance();
const A = 'kalshi:A';
const fundOn = (quotesAt = steady(A), desk = {}) =>
  openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, quotesAt)],
    strategies: [],
    speed: 1,
    ...desk,
  });

const fund = (company: Api, name: string, capital: string, more = {}) =>
  company.send('PUT', `/strategies/${name}/capital`, { capital, ...more });
const forecastOf = (strategy: string, probability = 0.7, market = A) => ({
  market,
  strategy,
  probability,
  reason: 'A test.',
});

test('a plug-in forecasts in shadow, trades once it has capital, and loses that with new code', async () => {
  const company = await fundOn(steady(A), { speed: 5 });
  await resume(company, 'quant', 'trader');
  const source = fileOf('mine', SAYS_ITS_LEVEL);
  const { version, ...added } = await company.post('/strategies', { source });
  expect(added).toMatchObject({
    name: 'mine',
    kind: 'plug-in',
    status: 'shadow',
    capital: '0.00',
    params: { level: 0.7 },
  });
  expect(await company.find('/forecasts')).toMatchObject({
    strategy: 'mine',
    version,
    probability: 0.7,
    shadow: true,
  });
  expect(await company.list('/proposals')).toEqual([]);

  expect(await fund(company, 'mine', '100', { version: 'older' })).toMatchObject({ status: 409 });
  expect((await fund(company, 'mine', '100', { version })).body).toMatchObject({
    status: 'trading',
    capital: '100.00',
  });
  const proposal = await company.find('/proposals', ({ status }) => status === 'accepted');
  expect(Number(proposal.size) * Number(proposal.price)).toBeLessThanOrEqual(100);
  expect(await company.get(`/forecasts/${proposal.forecastId}`)).toMatchObject({ version, shadow: false });

  const asWindowsSavesIt = `\uFEFF${source.replaceAll('\n', '\r\n')}`;
  expect(await company.post('/strategies', { source: asWindowsSavesIt })).toMatchObject({
    version,
    status: 'trading',
  });
  const changed = await company.post('/strategies', { name: 'mine', params: { level: '0.6' } });
  expect(changed).toMatchObject({ status: 'shadow', params: { level: 0.6 } });
  expect(await company.find('/forecasts', (each) => each.version === changed.version)).toMatchObject({
    probability: 0.6,
    shadow: true,
  });

  await company.delete('/strategies/mine');
  expect(await company.list('/strategies')).toEqual([]);
  expect(await company.get(`/strategies/mine/versions/${version}`)).toMatchObject({
    source,
    params: { level: 0.7 },
  });
  await expectSoundRecords(company);
}, 60_000);

test('a strategy sees its event, its position and only the past of its own series', async () => {
  const quotes = () => [
    { market: A, event: 'RAIN' },
    { market: 'kalshi:B', event: 'RAIN', bid: 0.2, ask: 0.22 },
    { market: 'kalshi:C', event: 'SNOW' },
  ];
  const company = await fundOn(quotes, { speed: 5 });
  await trade(company, order(A, 10));
  const at = (minutes: number) => new Date(TAPE_START_MS + minutes * 60_000).toISOString();
  const { eventId } = await company.get(`/markets/${A}`);
  const points = [
    { at: at(-1), value: 0, market: A },
    { at: at(-1), value: 3, market: A },
    { at: at(-3), value: 1 },
    { at: at(-2), value: 2, event: eventId },
    { at: at(-2), value: 8, market: 'kalshi:C' },
    { at: at(600), value: 9 },
  ];
  expect(await company.post('/series/rain', { points })).toMatchObject({ name: 'rain', points: 5 });
  await company.post('/series/later', { points: [{ at: at(600), value: 9 }] });
  const seen = `[Object.keys(input.series), input.series.rain.map((point) => point.value),
    input.related.map(({ market, book }) => [market.id, book.mid]), input.position]`;
  await company.post('/strategies', {
    source: fileOf('looks', `return { probability: level, reason: JSON.stringify(${seen}) };`),
  });

  const [{ reason }] = await priceNow(company, A);
  expect(JSON.parse(reason)).toEqual([['rain'], [1, 2, 3], [['kalshi:B', 0.21]], { yes: 10, no: 0 }]);
  await company.delete('/series/rain');
  expect(await company.list('/series')).toMatchObject([{ name: 'later' }]);
}, 60_000);

test("a quant's outside model joins in shadow, and can take neither capital nor another's name", async () => {
  const company = await fundOn(steady(A), {
    strategies: [{ name: 'trend' }, { name: 'sportsbook', capital: '0' }],
  });
  const quant = (await newPerson(vigil, company, 'quant')).api;
  expect(await quant.post('/forecasts', { ...forecastOf('python'), version: 'abc' })).toMatchObject({
    shadow: true,
  });
  expect(await company.list('/strategies')).toMatchObject([
    { name: 'python', kind: 'external', version: 'abc', status: 'shadow' },
    { name: 'sportsbook', kind: 'built-in', status: 'shadow' },
    { name: 'trend', version: '1', status: 'trading' },
  ]);
  expect(await fund(quant, 'python', '100')).toMatchObject({ status: 403 });
  for (const name of ['trend', 'cross-venue'])
    expect(await quant.send('POST', '/forecasts', forecastOf(name))).toMatchObject({ status: 409 });
  expect((await fund(company, 'python', '999999')).body.error.message).toContain(
    'the limit for one strategy',
  );

  await fund(company, 'python', '100');
  expect(await quant.post('/forecasts', forecastOf('python'))).toMatchObject({ shadow: false });
  expect(await company.post('/forecasts', { ...forecastOf('trend'), version: '0' })).toMatchObject({
    shadow: true,
  });
  await fund(company, 'python', '0');
  expect(await quant.post('/forecasts', forecastOf('python'))).toMatchObject({ shadow: true });
});

test('an agent can run a strategy that has capital, and cannot speak in its name', async () => {
  const company = await fundOn(steady(A, 'kalshi:B'));
  const { version } = await company.post('/strategies', { source: fileOf('mine', SAYS_ITS_LEVEL) });
  await fund(company, 'mine', '100');
  const { api: agent, finish } = await runningAgent(vigil, company, { role: 'quant' });
  const legs = [A, 'kalshi:B'].map((market) => ({ market, outcome: 'yes', price: '0.49' }));
  const idea = { market: A, strategy: 'mine', version, legs, reason: 'A test.' };

  expect((await agent.send('POST', '/forecasts', { ...forecastOf('mine', 0.99), version })).status).toBe(409);
  expect((await agent.send('POST', '/basket-ideas', idea)).status).toBe(409);
  expect(await agent.post('/forecasts', forecastOf('its-own'))).toMatchObject({ shadow: true });
  const before = await company.list('/forecasts?strategy=mine');
  await priceNow(agent, A);
  expect(await company.list('/forecasts?strategy=mine')).toMatchObject([
    { probability: 0.7, shadow: false },
    ...before,
  ]);
  await finish();
}, 60_000);

test('a market that has stopped trading takes no forecast, since its last price knows less than its author', async () => {
  const company = await fundOn(steady(A), { speed: 0.001 });
  const close = `update markets set status = 'closed' where company_id = '${company.companyId}'`;
  await queryOnce(vigil.databaseUrl, close);
  expect(await company.send('POST', '/forecasts', forecastOf('hindsight', 1))).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining('is closed') } },
  });
  expect(await company.list('/strategies')).toEqual([]);
});

test("a long series gives its latest 500 points, the market's own among them", async () => {
  const company = await fundOn();
  const at = (secondsAgo: number) => new Date(TAPE_START_MS - secondsAgo * 1_000).toISOString();
  const points = Array.from({ length: 1_400 }, (_, value) => ({
    ...{ at: at(1_400 - value), value },
    ...(value % 2 === 0 && { market: A }),
  }));
  for (const name of ['b', 'a']) await company.post(`/series/${name}`, { points });
  const seen =
    'Object.entries(input.series).map(([name, all]) => [name, all.length, all[0].value, all[499].value])';
  await company.post('/strategies', {
    source: fileOf('looks', `return { probability: level, reason: JSON.stringify(${seen}) };`),
  });
  expect(JSON.parse((await priceNow(company, A))[0].reason)).toEqual([
    ['a', 500, 900, 1_399],
    ['b', 500, 900, 1_399],
  ]);
}, 60_000);

test("the Quant's round shrinks a strategy that was wrong toward the market, and leaves one that was right", async () => {
  const settling = ['kalshi:X', 'kalshi:Y', 'kalshi:Z'];
  const company = await fundOn((second) => [
    { market: A },
    ...settling.flatMap((market) => (second > 300 ? [] : { market, result: second === 300 ? 'no' : '' })),
  ]);
  for (const market of settling) {
    await company.post('/forecasts', forecastOf('wrong', 0.59, market));
    await company.post('/forecasts', forecastOf('right', 0.39, market));
  }
  await company.patch('/desk', { speed: 150 });
  await expect
    .poll(async () => (await company.get('/strategies/wrong/scorecard')).events, { timeout: 30_000 })
    .toBe(3);
  await company.patch('/desk', { speed: 1 });
  const { brier, verdict } = await company.get('/strategies/wrong/scorecard');
  expect(brier.strategy).toBeCloseTo(0.59 ** 2, 9);
  expect(brier.market).toBeCloseTo(0.49 ** 2, 9);
  expect(verdict.edge).toBe(false);

  await resume(company, 'quant');
  await company.post(`/agents/${(await company.find('/agents', ({ role }) => role === 'quant')).id}/wake`);
  // (0.25 − 3 × 0.1 × 0.49) ÷ (0.25 + 3 × 0.1²)
  await expect.poll(async () => (await company.get('/strategies/wrong')).weight).toBe(0.368);
  const shrunk = await company.post('/forecasts', forecastOf('wrong', 0.59));
  expect(shrunk.rawProbability).toBe(0.59);
  expect(shrunk.probability).toBeCloseTo(0.5268, 9);
  expect(await company.post('/forecasts', forecastOf('right', 0.39))).toMatchObject({ probability: 0.39 });
}, 60_000);
