import { expect, test } from 'vitest';
import { newRepository } from '#base/git/repository.fixtures.ts';
import { auditOf, finishedRun, hirePuppet, newCompany, nextRun, runsOf } from '#core/company.fixtures.ts';
import { hire } from '#core/company.fixtures.ts';
import { nodeAgent, ticketWhen } from '#core/tickets/delegation.fixtures.ts';
import { STREAK_MAX } from '#core/tickets/productivity.ts';
import { openFund } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { inSteps } from '#testing/model-provider.ts';
import { call, resultOf, scriptedAgent, ticketOf, worksItsTicket } from './runtimes/model.fixtures.ts';

const vigil = useInstance();

test('a model that manages is refused the work, delegates it, and closes the parent when it is done', async () => {
  const company = await newCompany(vigil);
  let refused = '';
  const manager = await scriptedAgent(company, (request) => {
    const id = ticketOf(request);
    const steps = request.prompt.includes('- sub-ticket-closed')
      ? [call('tickets_update', { id, status: 'done' })]
      : [
          call('tickets_checkOut', { id }),
          call('tickets_create', { title: 'Count them', parentId: id, assigneeId: report.agent.id }),
        ];
    if (request.step === 1) refused ||= resultOf(request);
    return steps[request.step] ?? 'That is all.';
  });
  const report = await scriptedAgent(company, worksItsTicket, { reportsTo: manager.agent.id });
  const parent = await company.post('/tickets', { title: 'Take stock', assigneeId: manager.agent.id });

  await ticketWhen(company, parent, 'done');
  expect(refused).toContain('A manager does not work on tickets');
  expect(await company.list(`/tickets?parentId=${parent.id}`)).toMatchObject([{ status: 'done' }]);
  expect([await runsOf(company, manager.agent), await runsOf(company, report.agent)]).toMatchObject([
    { length: 2 },
    { length: 1 },
  ]);
});

test('a model that only writes notes and comments to itself is paused, and woke itself never', async () => {
  const company = await newCompany(vigil);
  const { id } = await company.post('/tickets', { title: 'Ponder' });
  const { agent } = await scriptedAgent(
    company,
    inSteps(
      call('tickets_checkOut', { id }),
      call('tickets_comment', { id, body: 'Still on it.' }),
      call('notes_write', { title: 'Progress', text: 'Much.' }),
      'I made great progress.',
    ),
  );
  const seen = new Set<string>();
  while (seen.size < STREAK_MAX) {
    await company.post(`/agents/${agent.id}/wake`);
    seen.add((await finishedRun(company, agent, (run) => !seen.has(run.id))).id);
  }
  expect(await company.get(`/agents/${agent.id}`)).toMatchObject({ pausedFor: 'unproductive' });
  expect(await company.list(`/tickets/${id}/comments`)).toHaveLength(STREAK_MAX);
  expect(await runsOf(company, agent)).toHaveLength(STREAK_MAX);
});

test("what a role's routine does is no result", async () => {
  const fund = await openFund(vigil.api, { speed: 1 });
  const quant = await hirePuppet(fund, { role: 'quant' });
  await fund.post(`/agents/${quant.id}/wake`);
  const run = await nextRun(vigil, fund, quant);
  await run.api.post('/costs', { clientId: run.runId, agentId: quant.id, amount: '0.25' });
  await run.api.post('/recalibrations');
  await run.finish();
  expect(await auditOf(fund, 'strategies.recalibrate')).toContainEqual(
    expect.objectContaining({ actor: expect.objectContaining({ id: quant.id }) }),
  );
  expect((await fund.get(`/agents/${quant.id}/productivity`)).streak).toBe(1);
});

test("a change to a ticket's branch is a result, and the same file written again is not", async () => {
  const company = await newCompany(vigil);
  await company.put('/repository', { url: (await newRepository({ 'README.md': 'Hello\n' })).folder });
  const runtime = nodeAgent(`
    (await import('node:fs')).writeFileSync('draft.txt', 'One');
    await call('POST', '/costs', { clientId: run.id, agentId: run.agentId, amount: '0.25' });`);
  const agent = await hire(company, { runtime });
  const unproductive = async () => (await company.get(`/agents/${agent.id}/productivity`)).unproductiveRuns;
  await company.post('/tickets', { title: 'Draft', assigneeId: agent.id });
  const first = await finishedRun(company, agent);
  expect(await unproductive()).toBe(0);
  await company.post(`/agents/${agent.id}/wake`);
  await finishedRun(company, agent, (run) => run.id !== first.id);
  expect(await unproductive()).toBe(1);
});
