import type { ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { makeChange } from '#core/actions/change.ts';
import { systemActor } from '#core/actions/actor.ts';
import { finishedRun, hire, logOf, newCompany, newPerson, query, refusal } from '#core/company.fixtures.ts';
import { runningAgent, times } from '#core/company.fixtures.ts';
import { createCandidate } from '#core/governance/candidates.ts';
import { booked, companyWith, MODEL, useModelProvider } from '#core/meter/calls.fixtures.ts';
import { giveSkill } from '#core/skills/skills.fixtures.ts';
import { readSigning } from '#core/webhooks/secret.ts';
import { useInstance } from '#testing/instance.ts';

const vigil = useInstance();
const provider = useModelProvider();

type Answer = (event: any, response: ServerResponse) => unknown;
const replying =
  (status: number, body: unknown = '', headers = {}): Answer =>
  (_event, response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

async function remoteAgent(answer: Answer, { company = undefined as any, runtime = {}, ...fields } = {}) {
  company ??= await newCompany(vigil, { mission: 'Count everything.' });
  const deliveries: any[] = [];
  const { url } = await serve((request, response) => {
    void text(request).then((body) => {
      deliveries.push({ body, headers: request.headers, ...JSON.parse(body) });
      return answer(JSON.parse(body), response);
    });
  });
  const agent = await hire(company, {
    runtime: { kind: 'http', url, ownNetwork: true, ...runtime },
    ...fields,
  });
  const wake = async () => {
    const count = deliveries.length;
    await company.post(`/agents/${agent.id}/wake`);
    await expect.poll(() => deliveries.length).toBeGreaterThan(count);
    const { data, ...delivery } = deliveries[count];
    const api = company.withToken(data.token);
    return {
      ...delivery,
      data,
      api,
      finish: (report: object) => api.send('POST', `/runs/${data.runId}/finish`, report),
      ended: () => finishedRun(company, agent, ({ id }) => id === data.runId),
    };
  };
  const rotate = async () => (await company.post(`/agents/${agent.id}/webhook/secret`)).secret;
  const spent = async () => (await company.get(`/agents/${agent.id}`)).spent;
  return { company, agent, deliveries, wake, rotate, spent };
}

test('a signed delivery carries all that a receiver needs to complete a ticket at once', async () => {
  const { company, agent, deliveries, rotate, spent } = await remoteAgent(async ({ data }, response) => {
    const headers = { authorization: `Bearer ${data.token}`, 'content-type': 'application/json' };
    await fetch(`${data.apiUrl}/tickets/${data.ticketId}`, {
      method: 'PATCH',
      headers,
      body: '{"status":"done"}',
    });
    response.end(
      JSON.stringify({ summary: `Done with ${data.token}`, cost: '0.000123', tokens: 40, ok: true }),
    );
  });
  const secret = await rotate();
  await giveSkill(company, agent, 'tally', 'Count by fives.');
  const ticket = await company.post('/tickets', { title: 'Zähle 🐑', assigneeId: agent.id });
  const run = await finishedRun(company, agent);
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Done with [VIGIL_TOKEN]' });
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
  expect(await spent()).toBe('0.000123');

  const [{ body, headers }] = deliveries;
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({
    version: 1,
    type: 'run.start',
    data: {
      runId: run.id,
      wakes: [{ reason: 'assigned' }],
      briefing: {
        instructions: expect.stringContaining('Count everything.'),
        situation: expect.stringContaining('Zähle 🐑'),
      },
      skills: [{ name: 'tally', instructions: expect.stringContaining('Count by fives.') }],
      gateway: null,
    },
  });
  const kept = JSON.stringify([
    await company.list('/audit'),
    await logOf(company, run),
    await company.get(`/agents/${agent.id}/webhook`),
  ]);
  expect(kept).toContain('ignored: ok');
  expect(kept).not.toContain(secret);
});

test('after a rotation the old secret signs too, for a day', async () => {
  const { company, agent, wake, rotate } = await remoteAgent(replying(200, 'ok'));
  const secrets = [await rotate(), await rotate(), await rotate()];
  const { body, headers, ended } = await wake();
  expect(await ended()).toMatchObject({ status: 'succeeded', summary: 'ok' });
  expect(() => new Webhook(secrets[0]).verify(body, headers)).toThrow('No matching signature');
  for (const secret of secrets.slice(1)) expect(new Webhook(secret).verify(body, headers)).toBeDefined();

  const { core } = vigil.instance;
  const reader = { core, db: core.db, companyId: company.companyId };
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 24 * 3_600_000);
  onTestFinished(() => now.mockRestore());
  expect((await readSigning(reader, agent.id))?.secrets).toEqual([secrets[2]]);
});

test('a successor signs as its predecessor only at the same address', async () => {
  const { company, agent, rotate } = await remoteAgent(replying(200));
  const { core } = vigil.instance;
  const secret = await rotate();
  const sponsor = await hire(company, { name: 'Manager' });
  await company.patch(`/agents/${agent.id}`, { reportsTo: sponsor.id });
  const successor = await makeChange(core, company.companyId, systemActor('Test'), (change) =>
    createCandidate(change, { standing: 'shadow', sponsorId: sponsor.id, succeedsId: agent.id, agent: {} }),
  );
  const reader = { core, db: core.db, companyId: company.companyId };
  expect((await readSigning(reader, successor.id))?.secrets).toEqual([secret]);
  await company.patch(`/agents/${successor.id}`, {
    runtime: { ...agent.runtime, url: `${agent.runtime.url}/other` },
  });
  expect(await readSigning(reader, successor.id)).toBeUndefined();
});

test('a run that is answered 202 waits for its callback, which books once however often it comes', async () => {
  const { company, wake, spent } = await remoteAgent(replying(202));
  const { data, api, finish, ended } = await wake();
  expect(await api.get(`/runs/${data.runId}`)).toMatchObject({ status: 'running' });
  expect(data.finishUrl).toBe(`${api.url}${api.prefix}/runs/${data.runId}/finish`);
  const other = await runningAgent(vigil, company);
  expect(await other.api.send('POST', `/runs/${data.runId}/finish`, {})).toEqual(
    refusal(403, 'its own token'),
  );
  expect(await other.api.send('POST', `/runs/${other.runId}/finish`, {})).toEqual(refusal(409, 'no webhook'));
  expect(await finish({ tokens: 5 })).toEqual(refusal(400, 'cost: is required'));

  const replies = await times(10, () => finish({ summary: 'Later.', cost: '0.25' }));
  expect(new Set(replies.map(({ status }) => status).filter((status) => status !== 401))).toEqual(
    new Set([200]),
  );
  expect(await ended()).toMatchObject({ status: 'succeeded', summary: 'Later.' });
  expect(await spent()).toBe('0.25');
});

test('a callback that comes before the reply stands, even when its cost spends the budget', async () => {
  const { company, agent, wake } = await remoteAgent(() => undefined, { monthlyBudget: '1' } as object);
  const { finish, ended } = await wake();
  expect((await finish({ summary: 'Dear.', cost: '1.5' })).status).toBe(200);
  expect(await ended()).toMatchObject({ status: 'succeeded', summary: 'Dear.' });
  expect(await company.get(`/agents/${agent.id}`)).toMatchObject({ pausedFor: 'budget', spent: '1.50' });
});

test('a run that is stopped tells its receiver, and books what that has spent', async () => {
  const answer: Answer = (event, response) =>
    (event.type === 'run.stop' ? replying(200, { cost: '0.4' }) : replying(202))(event, response);
  const { deliveries, wake, spent } = await remoteAgent(answer, { timeoutSeconds: 2 } as object);
  const { data, finish, ended } = await wake();
  expect((await ended()).status).toBe('timed_out');
  expect(deliveries[1]).toMatchObject({
    type: 'run.stop',
    data: { runId: data.runId, reason: 'It reached its deadline.' },
  });
  expect(await spent()).toBe('0.40');
  expect(await finish({})).toEqual(refusal(401));
});

test('a receiver can call its model through the gateway', async () => {
  const company = await companyWith(vigil, provider.url);
  const { wake } = await remoteAgent(replying(202), { company, runtime: { provider: 'mock', model: MODEL } });
  const { data } = await wake();
  const reply = await fetch(`${data.gateway.anthropic}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': data.token },
    body: JSON.stringify({
      model: data.gateway.model,
      max_tokens: 9,
      messages: [{ role: 'user', content: 'Hi.' }],
    }),
  });
  expect(await reply.text()).toContain('Done.');
  expect(await booked(vigil, company)).toMatchObject({ calls: 1, micros: provider.tally().micros });
});

test.for<[string, Answer, boolean]>([
  ['reported a failure. No data.', replying(200, { status: 'failed', summary: 'No data.' }), false],
  ['answered 503. Busy.', replying(503, 'Busy.'), false],
  ['broke off the connection', (_event, response) => response.destroy(), false],
  ['answered 401.', replying(401), true],
  ['redirects, which is not followed', replying(307, '', { location: '/elsewhere' }), false],
  ['larger than 1 MB', replying(200, 'x'.repeat(1_000_001)), true],
  ['cannot be read: cost: must be a decimal string', replying(200, { cost: 0.5 }), true],
  ['reply cannot be read', replying(200, '{"summary":'), true],
])('a failed run says why: %s', async ([words, answer, asksTheBoard]) => {
  const { company, deliveries, wake } = await remoteAgent(answer);
  expect(await (await wake()).ended()).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining(words),
  });
  expect(deliveries).toHaveLength(1);
  expect(await company.list('/approvals')).toHaveLength(asksTheBoard ? 1 : 0);
});

test("a private address needs the operator's grant, when it is set and when it is called", async () => {
  const { company, agent, deliveries } = await remoteAgent(replying(200));
  const { ownNetwork: _granted, ...ungranted } = agent.runtime;
  const set = (runtime: object, api = company) => api.send('PATCH', `/agents/${agent.id}`, { runtime });
  expect(await set(ungranted)).toEqual(
    refusal(400, /runtime\.url: .* private network, so it needs ownNetwork/),
  );
  expect(await set({ kind: 'http', url: 'http://agent.example.invalid' })).toEqual(
    refusal(400, 'plain http'),
  );
  const owner = await newPerson(vigil, company, 'owner');
  expect(await set({ ...agent.runtime, url: `${agent.runtime.url}/b` }, owner.api)).toEqual(
    refusal(403, 'operator'),
  );
  const trader = await newPerson(vigil, company, 'trader');
  expect(await trader.api.send('POST', `/agents/${agent.id}/webhook/secret`)).toEqual(refusal(403));

  await query(vigil, `update agents set runtime = runtime - 'ownNetwork' where id = '${agent.id}'`);
  await company.post(`/agents/${agent.id}/wake`);
  expect(await finishedRun(company, agent)).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('private network'),
  });
  expect(deliveries).toEqual([]);
});

describe('with a public address', () => {
  const published = useInstance(() => ({ VIGIL_PUBLIC_URL: 'https://vigil.example.com/' }));

  test('a receiver is told to call back there', async () => {
    const { company, wake } = await remoteAgent(replying(200), { company: await newCompany(published) });
    const { data } = await wake();
    expect(data.apiUrl).toBe(`https://vigil.example.com/api/v1/companies/${company.companyId}`);
  });
});
