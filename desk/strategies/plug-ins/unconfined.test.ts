import { expect, onTestFinished, test } from 'vitest';
import { startVigil } from '#testing/command.ts';
import { createTestDatabase } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { quoted, setKey, startVenue } from '#testing/venues.ts';
import fund from '../../../templates/prediction-market-fund.json' with { type: 'json' };
import { fileOf, priceNow, SAYS_ITS_LEVEL } from '../strategies.fixtures.ts';

test('a machine that cannot confine runs a plug-in only while it holds no key to real money', async () => {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  const at = await startVenue('kalshi');
  const { api } = await startVigil(['--empty', '--data-dir', temporaryFolder()], {
    DATABASE_URL: database.url,
    PATH: temporaryFolder(),
  });
  const venues = {
    kalshi: { endpoint: at.url, simulated: false, watchlist: [at.market] },
    polymarket: { use: 'off' },
  };
  const template = { ...fund, agents: [], desk: { bankroll: '1000', mode: 'paper', venues } };
  const company = api.inCompany((await api.post('/imports', { template, approve: true })).companyId);
  await quoted(company, at.market);
  const source = fileOf('mine', SAYS_ITS_LEVEL);
  await company.post('/strategies', { source });
  expect(await priceNow(company, at.market)).toMatchObject([{ outcome: 'forecast' }]);

  await setKey(company, at);
  const cause = expect.stringContaining('holds a key to real money, and cannot confine');
  expect(await company.send('POST', '/strategies', { source })).toMatchObject({
    status: 503,
    body: { error: { message: cause } },
  });
  await expect
    .poll(() => priceNow(company, at.market))
    .toEqual([{ strategy: 'mine', outcome: 'not_run', reason: cause }]);
  expect(await company.get('/strategies/mine')).toMatchObject({ status: 'shadow' });

  const desk = { bankroll: '100', speed: 0.001, strategies: [{ name: 'mine', source }] };
  const imported = await api.post('/imports', { template: { ...template, desk }, approve: true });
  expect(await api.inCompany(imported.companyId).find('/tickets')).toMatchObject({
    title: 'The imported strategy mine could not be added',
    body: cause,
  });
}, 90_000);
