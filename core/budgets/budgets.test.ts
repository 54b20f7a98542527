import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { auditOf, finishedRun, hire, newCompany, newPerson, query, refusal } from '../company.fixtures.ts';
import { runningAgent, times, waitingWakes } from '../company.fixtures.ts';
import { resumeAgentsWithRoom } from './enforce.ts';

const vigil = useInstance();

const spend = (company: Api, { id }: { id: string }, amount: string) =>
  company.post('/costs', { clientId: randomUUID(), agentId: id, amount });
const read = (company: Api, { id }: { id: string }) => company.get(`/agents/${id}`);
const pending = (company: Api) => company.list('/approvals?status=pending');
const paused = { status: 'paused', pausedFor: 'budget' };

async function overspent() {
  const company = await newCompany(vigil);
  const agent = await hire(company, { monthlyBudget: '1' });
  await spend(company, agent, '2');
  const [request] = await pending(company);
  return { company, agent, request, path: `/approvals/${request.id}` };
}

describe('a cap', () => {
  test('under fifty reports at once gives the exact spend, one pause and one request', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { monthlyBudget: '1' });
    await times(50, () => spend(company, agent, '0.100001'));
    expect(await read(company, agent)).toMatchObject({ ...paused, spent: '5.00005' });
    expect(await company.list('/costs')).toHaveLength(50);
    expect(await company.list('/approvals')).toMatchObject([{ kind: 'budget', status: 'pending' }]);
    expect(await auditOf(company, 'agents.pause')).toMatchObject([
      { actor: { name: 'Budgets' }, data: { budgets: [{ dollars: { cap: '1.00', spent: '1.00001' } }] } },
    ]);
  });

  test('is reached at the last millionth, and then the agent can be neither woken nor resumed', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { monthlyBudget: '1' });
    await spend(company, agent, '0.999999');
    expect((await read(company, agent)).status).toBe('active');
    await spend(company, agent, '0.000001');
    for (const verb of ['wake', 'resume']) {
      expect(await company.send('POST', `/agents/${agent.id}/${verb}`)).toEqual(refusal(409, 'budget'));
    }
    expect(await read(company, agent)).toMatchObject(paused);
  });

  test('set by an edit is enforced at once, and lifting it resumes the agent', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company);
    await spend(company, agent, '3');
    expect(await company.patch(`/agents/${agent.id}`, { monthlyBudget: '2' })).toMatchObject(paused);
    expect(await company.patch(`/agents/${agent.id}`, { title: 'Senior' })).toMatchObject({
      monthlyBudget: '2.00',
    });
    expect(await company.patch(`/agents/${agent.id}`, { monthlyBudget: null })).toMatchObject({
      status: 'active',
    });
    expect(await company.list('/approvals')).toMatchObject([{ status: 'voided' }]);
  });

  test('of zero lets an agent that costs nothing work', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { monthlyBudget: '0' });
    await spend(company, agent, '0');
    expect((await read(company, agent)).status).toBe('active');
  });

  test("on the company pauses all its agents, new ones too, and a raise spares a person's pause", async () => {
    const company = await newCompany(vigil, { monthlyBudget: '10' });
    const [first, second, resting] = await times(3, () => hire(company));
    await company.post(`/agents/${resting.id}/pause`);
    await Promise.all([spend(company, first, '5'), spend(company, second, '5')]);
    expect(await hire(company)).toMatchObject(paused);
    const requests = await company.list('/approvals');
    expect(requests).toMatchObject([
      { subjectId: company.companyId, terms: { dollars: { from: '10.00', to: '15.00' } } },
    ]);

    await company.post(`/approvals/${requests[0].id}/approve`);
    const stillPaused = async () =>
      (await company.list('/agents')).filter(({ status }) => status === 'paused');
    expect(await stillPaused()).toMatchObject([{ id: resting.id, pausedFor: 'person' }]);
    await company.patch('', { monthlyBudget: '10' });
    expect(await stillPaused()).toHaveLength(4);
  });

  test('has room again in a new month', async () => {
    const { company, agent } = await overspent();
    const lastMoment = `date_trunc('month', now(), 'UTC') - interval '1 microsecond'`;
    await query(vigil, `update costs set created_at = ${lastMoment} where agent_id = '${agent.id}'`);
    await resumeAgentsWithRoom(vigil.instance.core);
    expect(await read(company, agent)).toMatchObject({ status: 'active', spent: '0.00' });
    expect(await pending(company)).toEqual([]);
  });

  test('ends the run that reports passing it, and an agent reports only its own costs', async () => {
    const company = await newCompany(vigil);
    const { api, agentId, runId } = await runningAgent(vigil, company, { monthlyBudget: '1' });
    const other = { clientId: 'c', agentId: (await hire(company)).id, amount: '1' };
    expect(await api.send('POST', '/costs', other)).toEqual(refusal(403, 'its own'));
    expect(await spend(api, { id: agentId }, '25')).toMatchObject({ runId, amount: '25.00' });
    expect(await api.send('GET', '')).toEqual(refusal(401));
    expect((await finishedRun(company, { id: agentId })).status).toBe('cancelled');
  });

  test("is no bar to booking, until the month's sum would stop being exact", async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { monthlyBudget: '1' });
    await spend(company, agent, '1000000000');
    const more = { clientId: 'c', agentId: agent.id, amount: '1000000000' };
    expect(await company.send('POST', '/costs', more)).toEqual(refusal(400, 'amount: '));
  });
});

describe('a request to raise a budget', () => {
  test('when approved raises it by its terms, and the agent takes up its tickets', async () => {
    const { company, agent, request, path } = await overspent();
    await company.post('/tickets', { title: 'Waiting', assigneeId: agent.id });
    expect(request.terms).toEqual({ dollars: { spent: '2.00', from: '1.00', to: '3.00' } });
    expect(await company.post(`${path}/approve`)).toMatchObject({
      status: 'approved',
      decidedBy: { kind: 'person' },
    });
    expect(await read(company, agent)).toMatchObject({ status: 'active', monthlyBudget: '3.00' });
    expect(await auditOf(company, 'budgets.raise')).toMatchObject([
      { subject: `agent:${agent.id}`, cause: `approval:${request.id}`, data: request.terms },
    ]);
    expect((await finishedRun(company, agent)).status).toBe('succeeded');
  });

  test('that later costs have outrun is followed by another', async () => {
    const { company, agent, path } = await overspent();
    await spend(company, agent, '8');
    await company.post(`${path}/approve`);
    expect(await read(company, agent)).toMatchObject({ ...paused, monthlyBudget: '3.00' });
    expect(await pending(company)).toMatchObject([{ terms: { dollars: { from: '3.00', to: '15.00' } } }]);
  });

  test('is withdrawn when the cap is edited, so that approving cannot lower it', async () => {
    const { company, agent, path } = await overspent();
    await spend(company, agent, '8');
    await company.patch(`/agents/${agent.id}`, { monthlyBudget: '9' });
    expect(await company.send('POST', `${path}/approve`)).toEqual(refusal(409, 'withdrawn'));
    expect(await pending(company)).toMatchObject([{ terms: { dollars: { from: '9.00' } } }]);
  });

  test('when rejected changes nothing, and is not put again', async () => {
    const { company, agent, path } = await overspent();
    await company.post(`${path}/reject`, { reason: 'Too dear' });
    await spend(company, agent, '1');
    expect(await read(company, agent)).toMatchObject({ ...paused, monthlyBudget: '1.00' });
    expect(await company.list('/approvals')).toMatchObject([{ status: 'rejected', reason: 'Too dear' }]);
  });

  test('is decided once when several decide at once', async () => {
    const { company, agent, path } = await overspent();
    const { api } = await newPerson(vigil, company, 'owner');
    const replies = await times(8, (index) =>
      index % 2
        ? api.send('POST', `${path}/reject`, { reason: 'No' })
        : company.send('POST', `${path}/approve`),
    );
    const { status } = await company.get(path);
    expect(replies.filter((reply) => reply.status !== 200)).toEqual(
      Array(7).fill(refusal(409, `already ${status}`)),
    );
    expect((await read(company, agent)).monthlyBudget).toBe(status === 'approved' ? '3.00' : '1.00');
    expect(await company.list(`/audit?subject=approval:${path.slice(-36)}`)).toHaveLength(2);
  });

  test('cannot be approved from the moment that it expires', async () => {
    const { company, agent, request, path } = await overspent();
    await query(
      vigil,
      `update approvals set expires_at = now() - interval '1 ms' where id = '${request.id}'`,
    );
    expect(await company.send('POST', `${path}/approve`)).toEqual(refusal(409, 'expired'));
    await company.find('/approvals?status=expired');
    expect(await auditOf(company, 'approvals.expire')).toHaveLength(1);
    expect(await read(company, agent)).toMatchObject({ ...paused, monthlyBudget: '1.00' });
  });

  test("is an owner's to decide: not a trader's or an agent's, even in SQL", async () => {
    const { company, request, path } = await overspent();
    for (const { api } of [
      await newPerson(vigil, company, 'trader'),
      await runningAgent(vigil, company, { role: 'ceo' }),
    ]) {
      expect(await api.send('POST', `${path}/approve`)).toEqual(refusal(403));
    }
    const forged = `update approvals set status = 'approved', decided_by = '{"kind": "agent"}' where id = '${request.id}'`;
    await expect(query(vigil, forged)).rejects.toThrow('only_a_person_decides');
    expect(await pending(company)).toHaveLength(1);
  });
});

describe('a warning', () => {
  test('comes once for a cap, at 80%, however many reports pass it together', async () => {
    const company = await newCompany(vigil, { monthlyTokens: 1_000 });
    const agent = await hire(company, { monthlyBudget: '1' });
    const warned = async () =>
      (await auditOf(company, 'budgets.warn')).map(({ subject, data }) => [subject, data.unit]);
    await spend(company, agent, '0.799999');
    expect(await warned()).toEqual([]);
    await times(10, () => spend(company, agent, '0.000001'));
    await company.post('/costs', { clientId: 'c', agentId: agent.id, amount: '0', tokens: 800 });
    expect(await warned()).toEqual([
      [`agent:${agent.id}`, 'dollars'],
      [`company:${company.companyId}`, 'tokens'],
    ]);
    expect((await company.get('/budgets')).items).toMatchObject([{ state: 'low' }, { state: 'low' }]);
    expect(await company.get('/costs/summary')).toMatchObject({
      days: [{ day: new Date().toISOString().slice(0, 10), amount: '0.800009' }],
      models: [{ model: null, count: 12, amount: '0.800009', tokens: 800 }],
    });
    await company.patch(`/agents/${agent.id}`, { monthlyBudget: '2' });
    await spend(company, agent, '0.8');
    expect(await warned()).toHaveLength(3);
  });
});

describe('an agent that asks for more', () => {
  const ask = (api: Api, fields: object) =>
    api.send('POST', '/requests/budget', { rationale: 'Busy month.', ...fields });

  test('is told of its budget, gets exactly what it asked for, and is woken', async () => {
    const company = await newCompany(vigil);
    const run = await runningAgent(vigil, company, { monthlyBudget: '1', monthlyTokens: 500 });
    const agent = { id: run.agentId };
    await spend(company, agent, '0.85');
    expect(JSON.stringify(await run.api.get(`/runs/${run.runId}/briefing`))).toMatch(
      /\$0\.85 of \$1\.00.*budgets_ask/,
    );
    const { body: request } = await ask(run.api, { monthlyBudget: '4', monthlyTokens: 900 });
    expect(request.summary).toBe(
      'Raise the monthly budget of Clerk from $1.00 to $4.00, and from 500 tokens to 900 tokens',
    );
    await spend(company, agent, '0.01');
    await company.post(`/approvals/${request.id}/approve`);
    expect(await read(company, agent)).toMatchObject({ monthlyBudget: '4.00', monthlyTokens: 900 });
    expect(await waitingWakes(vigil, agent.id)).toEqual(['approved']);
  });

  test('has one request at a time, and a no does not silence the request that its pause brings', async () => {
    const company = await newCompany(vigil);
    const { api, agentId: id } = await runningAgent(vigil, company, { monthlyBudget: '1' });
    const { body: request } = await ask(api, { monthlyBudget: '100' });
    expect(await ask(api, { monthlyBudget: '5' })).toEqual(refusal(409, 'already waiting'));
    await spend(company, { id }, '1');
    expect(await pending(company)).toMatchObject([{ id: request.id }]);
    await company.post(`/approvals/${request.id}/reject`, { reason: 'Far too much' });
    expect(await pending(company)).toMatchObject([{ terms: { dollars: { to: '2.00' } } }]);
  });

  test('may ask only for a higher cap, for itself or those below it', async () => {
    const company = await newCompany(vigil);
    const { api, agentId } = await runningAgent(vigil, company, { monthlyBudget: '1' });
    const below = await hire(company, { monthlyBudget: '1', reportsTo: agentId });
    const [peer, stranger] = [await hire(company), await hire(await newCompany(vigil))];
    expect(await ask(api, { monthlyBudget: '1' })).toEqual(refusal(400, 'must be above'));
    expect(await ask(api, { monthlyTokens: 5 })).toEqual(refusal(400, 'no such cap'));
    expect(await ask(api, {})).toEqual(refusal(400, 'is required'));
    expect(await ask(api, { agentId: peer.id, monthlyBudget: '2' })).toEqual(refusal(403));
    expect(await ask(api, { agentId: stranger.id, monthlyBudget: '2' })).toEqual(refusal(404));
    expect(await ask(api, { agentId: below.id, monthlyBudget: '2' })).toMatchObject({
      body: { subjectId: below.id },
    });
  });
});
