import { expect, test } from 'vitest';
import { codesOf, expectStatus, openFund, order, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { openPaperDesk, quoted, startVenue } from '#testing/venues.ts';

const vigil = useInstance();
const [A, B] = ['kalshi:A', 'kalshi:B'];

test('a strategy is sized and gated within its capital, and its waiting order goes when its capital does', async () => {
  const company = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, steady(A, B))],
    strategies: [{ name: 'trend', capital: '220' }],
  });
  await company.post(`/agents/${(await company.find('/agents', ({ role }) => role === 'trader')).id}/resume`);
  const forecast = (market: string) =>
    company.post('/forecasts', { market, strategy: 'trend', probability: 0.8, reason: 'A test.' });

  await forecast(A);
  const waiting = await company.find('/proposals', ({ status }) => status === 'awaiting_approval');
  expect(Number(waiting.verdicts[0].worstLoss)).toSatisfy((loss: number) => loss > 219 && loss <= 220);
  await expect
    .poll(async () => (await company.get('/risk')).limits.find(({ strategy }) => strategy === 'trend'))
    .toMatchObject({ used: waiting.verdicts[0].worstLoss, max: '220.00' });

  const second = await forecast(B);
  await expect
    .poll(async () => (await company.get('/desk/funnel')).markets.find(({ market }) => market === B).reason)
    .toContain('at risk, of its $220.00.');
  expect(codesOf(await company.post('/proposals', order(B, 10, { forecastId: second.id })))).toEqual([
    'STRATEGY_LOSS',
  ]);

  await company.send('PUT', '/strategies/trend/capital', { capital: '0' });
  expect(codesOf(await expectStatus(company, `/proposals/${waiting.id}`, 'denied'))).toEqual([
    'STRATEGY_IN_SHADOW',
  ]);
  const inShadow = order(B, 10, { forecastId: (await forecast(B)).id });
  expect((await company.send('POST', '/proposals', inShadow)).status).toBe(409);
});

test('no order is proposed at a venue whose prices the desk only reads', async () => {
  const at = await startVenue('polymarket');
  const company = await openPaperDesk(vigil, at, { use: 'prices' });
  await quoted(company, at.market);
  await company.post('/agents', { name: 'Trader', role: 'trader' });
  await company.post('/forecasts', {
    market: at.market,
    strategy: 'trend',
    probability: 0.8,
    reason: 'A test.',
  });
  await expect
    .poll(async () => (await company.get('/desk/funnel')).markets[0].reason)
    .toContain('The desk does not trade at Polymarket.');
  expect(await company.list('/proposals')).toEqual([]);
});
