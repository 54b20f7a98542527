import { expect, onTestFinished, test, vi } from 'vitest';
import { finishedRun, hire, newCompany, query, runsOf, waitingWakes } from '#core/company.fixtures.ts';
import { beat } from '#core/wakes/beat.ts';
import type { Api } from '#testing/api.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { inSteps } from '#testing/model-provider.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { quant } from '../roles/quant.ts';
import { call, scriptedAgent, scriptedRuntime, ticketOf, worksItsTicket } from './model.fixtures.ts';

const vigil = useInstance();

/** What a heartbeat's job does when its timer fires. */
const tick = (company: Api, agent: { id: string }, timer = 'Pulse') =>
  beat(vigil.instance.core, { companyId: company.companyId, agentId: agent.id }, timer);

function allAsleep({ companyId }: Api) {
  const busy = `select from wakes where company_id = '${companyId}'
    union all select from runs where company_id = '${companyId}' and status = 'running'`;
  return expect.poll(() => query(vigil, busy), { interval: 20 }).toEqual([]);
}

test('a day of heartbeats with nothing new makes no model call and no run, until a person wakes it', async () => {
  const company = await newCompany(vigil);
  const { agent, provider } = await scriptedAgent(company, inSteps(), {
    heartbeats: [{ name: 'Pulse', everySeconds: 300 }],
  });
  for (let minute = 0; minute < 24 * 60; minute += 5) await tick(company, agent);
  await allAsleep(company);
  expect(await runsOf(company, agent)).toEqual([]);
  expect(provider.requests).toEqual([]);

  await company.post(`/agents/${agent.id}/wake`);
  await finishedRun(company, agent);
  expect(provider.requests).toHaveLength(1);
});

test('nor does it for a fund whose every role is a model, once each has had a first look', async () => {
  const recordings = [writeQuotes(temporaryFolder(), steady('kalshi:STILL'), 30)];
  const fund = await openFund(vigil.api, { recordings });
  await fund.patch('/desk', { speed: 0.001 });
  const { provider, runtime } = await scriptedRuntime(fund, inSteps());
  const agents = await fund.list('/agents');
  for (const { id } of agents) {
    await fund.patch(`/agents/${id}`, { runtime, heartbeats: [] });
    await fund.post(`/agents/${id}/resume`);
    await fund.post(`/agents/${id}/wake`);
  }
  await allAsleep(fund);
  expect(provider.requests.length).toBeGreaterThanOrEqual(5);
  provider.reset();

  for (let hour = 0; hour < 24; hour += 2) {
    await Promise.all(agents.map((agent) => tick(fund, agent)));
    await allAsleep(fund);
  }
  expect(provider.requests).toEqual([]);
  expect(await fund.list('/runs?status=failed')).toEqual([]);
});

test.each([
  { kind: 'claude-code' },
  { kind: 'codex' },
  { kind: 'acp', command: 'true' },
  { kind: 'process', command: 'true' },
  { kind: 'http', url: 'https://agent.invalid/' },
])('an idle heartbeat does not start a $kind agent that has a model', async (fields) => {
  const company = await newCompany(vigil);
  const [kind, model] = fields.kind === 'codex' ? ['openai', 'gpt-5'] : ['anthropic', 'claude-sonnet-4-5'];
  await company.put('/providers/own', { kind, key: 'a-made-up-key', url: 'https://provider.invalid/v1' });
  const agent = await hire(company, { runtime: { provider: 'own', model, ...fields } });
  await tick(company, agent);
  expect(await waitingWakes(vigil, agent.id)).toEqual([]);
  expect(await runsOf(company, agent)).toEqual([]);
});

test('a heartbeat that is meant to run even if idle does', async () => {
  const company = await newCompany(vigil);
  const heartbeats = [{ name: 'Daily report', everySeconds: 86_400, evenIfIdle: true }];
  const { agent, provider } = await scriptedAgent(company, inSteps(), { heartbeats });
  await finishedRun(company, agent);
  expect(provider.requests).toMatchObject([
    { prompt: expect.stringContaining('- scheduled: heartbeat:Daily report') },
  ]);
});

test('its own writes do not wake it, and a heartbeat carries its unfinished ticket on', async () => {
  const company = await newCompany(vigil);
  const { agent, provider } = await scriptedAgent(company, (request) => {
    const id = ticketOf(request);
    const steps = [call('tickets_checkOut', { id }), call('tickets_comment', { id, body: 'Half done.' })];
    return steps[request.step] ?? 'More tomorrow.';
  });
  const ticket = await company.post('/tickets', { title: 'Count', assigneeId: agent.id });
  await allAsleep(company);
  expect(await runsOf(company, agent)).toHaveLength(1);

  provider.script(worksItsTicket);
  await tick(company, agent);
  await allAsleep(company);
  expect(provider.requests.at(-1)!.prompt).toMatch(/Half done\.[^]*More tomorrow\./);
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
});

test('a heartbeat that fires during the run that finishes the work costs nothing', async () => {
  const company = await newCompany(vigil);
  const { agent, provider } = await scriptedAgent(company, async (request) => {
    if (request.step === 1) await tick(company, agent);
    return worksItsTicket(request);
  });
  await company.post('/tickets', { title: 'Count', assigneeId: agent.id });
  await allAsleep(company);
  expect((await runsOf(company, agent)).map(({ summary }) => summary)).toEqual([
    'Nothing was new, so no model was called.',
    'The ticket is done.',
  ]);
  expect(provider.requests).toHaveLength(4);
});

test("a role's routine runs on every heartbeat, while the provider is failing too", async () => {
  const routine = vi.spyOn(quant, 'routine').mockResolvedValue();
  const hasWork = vi.spyOn(quant, 'hasWork').mockResolvedValue(false);
  onTestFinished(() => void vi.restoreAllMocks());
  const company = await newCompany(vigil);
  const { agent, provider } = await scriptedAgent(company, inSteps({ fault: 'bad-key' }), {
    role: 'quant',
  });
  let last = { id: '', summary: '' };
  const nextSummary = async () => {
    await tick(company, agent);
    last = await finishedRun(company, agent, ({ id }) => id > last.id);
    return last.summary;
  };

  expect(await nextSummary()).toBe('Nothing was new, so no model was called.');
  hasWork.mockResolvedValue(true);
  expect(await nextSummary()).toMatch(/refused the key/);
  // An idle run has seen nothing, so it does not count as the last look.
  expect(hasWork).toHaveBeenLastCalledWith(expect.anything(), undefined);
  expect(await nextSummary()).toMatch(/^It is waiting to try a failed run again/);
  expect(routine).toHaveBeenCalledTimes(3);
  expect(provider.requests).toHaveLength(1);
  expect(await company.list('/approvals')).toMatchObject([{ kind: 'retry', status: 'pending' }]);
});
