import { expect, test } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { addChannel } from '#core/alerts/alerts.fixtures.ts';
import { sendDigests } from '#core/alerts/digest.ts';
import { watchTroubles } from '#core/alerts/troubles.ts';
import { query, times } from '#core/company.fixtures.ts';
import { openFund, order, steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { openPaperDesk, quoted, startVenue } from '#testing/venues.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));
const A = 'kalshi:A';
const nextAlerts = async (channel) => (await channel.next()).body.data.alerts;

test('a held order says what it can lose, a halt says who and why, and the digest has the ledger', async () => {
  const fund = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, steady(A))] });
  const channel = await addChannel(vigil, fund);
  const { approvalId } = await fund.post('/proposals', order(A, 500));
  expect(await nextAlerts(channel)).toMatchObject([
    {
      topic: 'requests',
      detail: expect.stringContaining('It can lose $258.75.'),
      url: expect.stringContaining(approvalId),
    },
  ]);
  await fund.post('/desk/state', { state: 'halted', reason: 'Lunch.' });
  expect(await nextAlerts(channel)).toMatchObject([
    { topic: 'halts', title: 'The desk is halted', detail: 'Owner: Lunch.' },
  ]);
  await query(vigil, `update alert_channels set digested_at = '2020-01-01' where id = '${channel.id}'`);
  await sendDigests(vigil.instance.core);
  expect((await nextAlerts(channel))[0].detail).toMatch(/^The replay desk is halted\. Equity \$10,?000/);
});

test('a loss past its limit is a breach', async () => {
  const fund = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, steady(A))],
    limits: { dailyLoss: '0.0005' },
  });
  const channel = await addChannel(vigil, fund, { topics: ['breaches'] });
  await trade(fund, order(A, 300));
  expect(await nextAlerts(channel)).toMatchObject([
    { title: 'The desk may only reduce', url: expect.stringMatching(/risk$/) },
  ]);
});

test('a dead feed is told of once it has lasted, only once, and again when it is over', async () => {
  const at = await startVenue('kalshi');
  const company = await openPaperDesk(vigil, at);
  await quoted(company, at.market);
  const channel = await addChannel(vigil, company, { topics: ['feeds'] });
  const isDown = async () =>
    (await company.get('/desk/health')).feeds.find(({ kind }) => kind === 'venue')?.isDown;
  await expect.poll(isDown).toBe(false);
  const { url } = await serve((_request, response) => response.writeHead(503).end());
  const epoch = () => query(vigil, `select epoch from desks where company_id = '${company.companyId}'`);
  const before = await epoch();
  await company.patch('/venues/kalshi', { endpoint: url });
  // Between two engines it is the engine that is down, and not the venue.
  await expect.poll(epoch).not.toEqual(before);
  await expect.poll(isDown).toBe(true);
  await watchTroubles(vigil.instance.core);
  expect([channel.posts, (await channel.state()).waiting]).toEqual([[], 0]);

  await query(vigil, `update alert_troubles set since = '2020-01-01' where key = 'venue Kalshi'`);
  await times(3, () => watchTroubles(vigil.instance.core));
  expect(await nextAlerts(channel)).toMatchObject([{ title: 'Kalshi is down' }]);
  await company.patch('/venues/kalshi', { endpoint: at.url });
  await expect.poll(isDown).toBe(false);
  await watchTroubles(vigil.instance.core);
  expect(await nextAlerts(channel)).toMatchObject([{ title: 'Over: Kalshi is down' }]);
});
