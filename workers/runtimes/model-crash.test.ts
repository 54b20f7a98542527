import { expect, onTestFinished, test } from 'vitest';
import { finishedRun } from '#core/company.fixtures.ts';
import { startVigil } from '#testing/command.ts';
import { createTestDatabase } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { scriptedAgent, worksItsTicket } from './model.fixtures.ts';

test('after kill -9 in a model call, the run reads lost from the next start, and its ticket is finished', async () => {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  const args = ['--empty', '--data-dir', temporaryFolder()];
  const first = await startVigil(args, { DATABASE_URL: database.url });
  const { id } = await first.api.post('/companies', { name: 'Test company' });
  const { agent, provider } = await scriptedAgent(first.api.inCompany(id), (request) =>
    request.step === 1 ? { fault: 'hang' } : worksItsTicket(request),
  );
  const ticket = await first.api.inCompany(id).post('/tickets', { title: 'Count', assigneeId: agent.id });
  await expect.poll(() => provider.requests).toHaveLength(2);
  await first.stop('SIGKILL');

  provider.script(worksItsTicket);
  const company = (await startVigil(args, { DATABASE_URL: database.url })).api.inCompany(id);
  const killed = (await company.list('/runs')).at(-1);
  expect(killed.status).toBe('lost');
  expect(await finishedRun(company, agent, (run) => run.id !== killed.id)).toMatchObject({
    status: 'succeeded',
    wakes: [{ reason: 'retry', cause: `run:${killed.id}` }, ...killed.wakes],
  });
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
  expect(await company.list(`/tickets/${ticket.id}/comments`)).toHaveLength(1);
  expect(await company.get('/audit/verification')).toMatchObject({ whole: true });
}, 90_000);
