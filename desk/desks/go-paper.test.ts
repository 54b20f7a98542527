import { expect, onTestFinished, test } from 'vitest';
import { startVigil } from '#testing/command.ts';
import { createTestDatabase } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';
import fund from '../../templates/prediction-market-fund.json' with { type: 'json' };

test('a paper desk takes the bankroll, limits, agents and pauses of the replay that it comes from', async () => {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  // With no engine, nothing connects to the real venues.
  const { api } = await startVigil(['--empty', '--roles', 'none', '--data-dir', temporaryFolder()], {
    DATABASE_URL: database.url,
  });
  const template = {
    ...fund,
    desk: { bankroll: '750', limits: { orderLoss: '0.01' }, strategies: [{ name: 'trend' }] },
  };
  const replay = api.inCompany((await api.post('/imports', { template, approve: true })).companyId);
  await replay.post(`/agents/${(await replay.find('/agents', ({ role }) => role === 'trader')).id}/pause`);
  await replay.post('/desk/pauses', { strategy: 'trend', paused: true });

  const { companyId, warnings } = await replay.post('/desk/paper');
  const paper = api.inCompany(companyId);
  expect(warnings).toEqual(['Trader was paused, and stays paused until you resume it.']);
  expect(await paper.get('/desk')).toMatchObject({
    mode: 'paper',
    running: false,
    bankroll: '750.00',
    limits: { orderLoss: '0.01' },
    paused: { strategies: ['trend'] },
  });
  const agents = await paper.list('/agents');
  expect(agents).toHaveLength(fund.agents.length);
  expect(agents.filter(({ status }) => status === 'paused')).toMatchObject([{ role: 'trader' }]);
  expect(await replay.get('/desk')).toMatchObject({ mode: 'replay' });
}, 90_000);
