import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { auditOf, hire, newCompany, newPerson, refusal, runningAgent, shell } from '../company.fixtures.ts';
import { waitingWakes } from '../company.fixtures.ts';
import { useModelProvider } from '../meter/calls.fixtures.ts';
import { approve, companyWithCeo, fire, named, onModel, reject, writer } from './governance.fixtures.ts';
import { onMiddlingProgram } from './governance.fixtures.ts';

const vigil = useInstance();
const provider = useModelProvider();
const start = () => companyWithCeo(vigil, provider.url);
const changed = (why: string) => refusal(409, new RegExp(`no longer be done as it was asked.*${why}`));

describe('goals', () => {
  test('are proposed by the CEO, and exist only once they are approved', async () => {
    const { company, ceo } = await start();
    expect(await ceo.api.send('POST', '/goals', { title: 'Mine' })).toEqual(refusal(403));
    const goals = [{ title: 'Publish weekly' }, { title: 'Grow', description: 'By word of mouth.' }];
    const request = await ceo.api.post('/requests/goals', { goals, rationale: 'The mission needs both.' });
    expect(await company.list('/goals')).toEqual([]);
    await approve(company, request);
    expect((await company.list('/goals')).toReversed()).toMatchObject(goals);
    expect(await waitingWakes(vigil, ceo.id)).toEqual(['approved']);
  });

  test('are all set or none, when a parent has been dropped meanwhile', async () => {
    const { company, ceo } = await start();
    const parent = await company.post('/goals', { title: 'Old' });
    const goals = [{ title: 'Fine' }, { title: 'Child', parentId: parent.id }];
    const request = await ceo.api.post('/requests/goals', { goals, rationale: 'Why not.' });
    await company.patch(`/goals/${parent.id}`, { status: 'dropped' });
    expect(await approve(company, request)).toEqual(
      changed('goals\\[1\\].parentId: the goal "Old" has been dropped'),
    );
    expect(await company.list('/goals')).toHaveLength(1);
    expect(await waitingWakes(vigil, ceo.id)).toEqual([]);
    expect((await reject(company, request)).status).toBe('rejected');
  });

  test('cannot be moved by the CEO, or called achieved against the records', async () => {
    const { company, ceo } = await start();
    const target = { measure: 'return', bound: 'at-least', value: '0.05' };
    const measured = await company.post('/goals', { title: 'Earn', target });
    const plain = await company.post('/goals', { title: 'Launch' });
    expect(await ceo.api.send('PATCH', `/goals/${measured.id}`, { target: null })).toEqual(refusal(403));
    expect(await ceo.api.send('POST', `/goals/${measured.id}/achieve`)).toEqual(refusal(409, 'not met'));
    expect((await ceo.api.post(`/goals/${plain.id}/achieve`)).status).toBe('achieved');
  });
});

describe('a hire', () => {
  test("is made as it was asked, below the asker and on the asker's model", async () => {
    const { company, ceo } = await start();
    const request = await ceo.api.post('/requests/hire', writer);
    expect(await named(company, 'Writer')).toEqual([]);
    expect((await approve(company, request)).status).toBe(200);
    const hired = await named(company, 'Writer');
    expect(hired).toMatchObject([
      { reportsTo: ceo.id, runtime: onModel('middling'), monthlyBudget: '20.00', standing: 'staff' },
    ]);
    expect(await auditOf(company, 'agents.hire')).toMatchObject([{ cause: `approval:${request.id}` }]);
    expect(await company.list(`/agents/${hired[0].id}/job-description/versions`)).toMatchObject([
      { version: 1, text: writer.jobDescription, author: { id: ceo.id } },
    ]);
  });

  test("may be asked for by any manager, within its own line, and states the role's permissions", async () => {
    const { company, ceo } = await start();
    const lead = await runningAgent(vigil, company, { name: 'Lead', reportsTo: ceo.id });
    const trader = { ...writer, role: 'trader' };
    expect(await lead.api.send('POST', '/requests/hire', trader)).toEqual(refusal(403, 'staff.lead'));
    await hire(company, { reportsTo: lead.agentId });
    const above = await lead.api.send('POST', '/requests/hire', { ...trader, reportsTo: ceo.id });
    expect(above).toEqual(refusal(403, 'Chief does not report to you'));
    const { terms } = await company.get(`/approvals/${(await lead.api.post('/requests/hire', trader)).id}`);
    expect(terms.permissions).toEqual(
      vigil.instance.core.registry.roles.get('trader')!.permissions.map(({ name }) => name),
    );
    expect(terms.permissions).not.toEqual([]);
  });

  test('is refused at once without a budget, or with a model that has no price', async () => {
    const { ceo } = await start();
    const send = (changes: object) => ceo.api.send('POST', '/requests/hire', { ...writer, ...changes });
    expect(await send({ monthlyBudget: null })).toEqual(refusal(400, 'monthlyBudget'));
    expect(await send({ runtime: { ...onModel('dear'), model: 'new' } })).toEqual(
      refusal(400, 'no known price'),
    );
  });

  test('fails clearly when its manager or its provider has gone', async () => {
    const { company, ceo } = await start();
    const lead = await hire(company, { name: 'Lead', reportsTo: ceo.id });
    const underLead = await ceo.api.post('/requests/hire', { ...writer, reportsTo: lead.id });
    const underCeo = await ceo.api.post('/requests/hire', writer);
    await fire(company, lead);
    expect(await approve(company, underLead)).toEqual(changed('Lead has been fired'));
    await company.delete('/providers/mock');
    expect(await approve(company, underCeo)).toEqual(changed('not one of this company'));
    expect(await named(company, 'Writer')).toEqual([]);
  });
});

const outsideRuntimes = [
  shell('true'),
  { kind: 'acp', command: 'an-agent', args: [] },
  { kind: 'claude-code', provider: 'mock', model: 'cheap', network: true },
  { kind: 'http', url: 'https://agent.example.invalid/run' },
];

test('only the operator sets local code or a webhook: directly, by an edit or through a hire', async () => {
  const { company, ceo } = await start();
  const owner = await newPerson(vigil, company, 'owner');
  const { id } = await owner.api.post('/agents', { name: 'Plain', role: 'clerk', runtime: onModel('cheap') });
  const operatorOnly = refusal(403, "only the instance's operator");
  for (const runtime of outsideRuntimes) {
    expect(await owner.api.send('POST', '/agents', { name: 'A', role: 'a', runtime })).toEqual(operatorOnly);
    expect(await owner.api.send('PATCH', `/agents/${id}`, { runtime })).toEqual(operatorOnly);
    const trial = { task: 'Run.', budget: '1' };
    expect(await ceo.api.send('POST', '/requests/hire', { ...writer, runtime, trial })).toEqual(
      refusal(400, 'trial: needs the runtime "model"'),
    );
    expect(await owner.api.send('POST', '/requests/hire', { ...writer, runtime, trial })).toEqual(
      operatorOnly,
    );
    const request = await ceo.api.post('/requests/hire', { ...writer, runtime });
    expect(await approve(owner.api, request)).toEqual(operatorOnly);
    expect((await approve(company, request)).status).toBe(200);
  }
  expect((await named(company, 'Writer')).map(({ runtime }) => runtime).toReversed()).toEqual(
    outsideRuntimes,
  );
});

test("an owner may change a program's model and take its network away, but not give it", async () => {
  const { company } = await start();
  const owner = await newPerson(vigil, company, 'owner');
  const { id } = await hire(company, { runtime: { ...onMiddlingProgram, network: true } });
  const edit = (changes: object) =>
    owner.api.send('PATCH', `/agents/${id}`, { runtime: { ...onMiddlingProgram, ...changes } });
  expect((await edit({ model: 'dear' })).status).toBe(200);
  expect(await edit({ network: true })).toEqual(refusal(403, 'reach the network'));
  expect(await edit({ model: 'new' })).toEqual(refusal(400, 'no known price'));
});

describe('a firing', () => {
  const firing = ({ id }: { id: string }) => ({ agentId: id, rationale: 'Its work has dried up.' });

  test('is asked for by the CEO, and made once it is approved', async () => {
    const { company, ceo } = await start();
    const clerk = await hire(company, { reportsTo: ceo.id });
    const request = await ceo.api.post('/requests/firing', firing(clerk));
    expect((await company.get(`/agents/${clerk.id}`)).status).toBe('active');
    await approve(company, request);
    expect((await company.get(`/agents/${clerk.id}`)).status).toBe('fired');
    expect(await company.list('/firings')).toMatchObject([
      { agentId: clerk.id, reason: 'Its work has dried up.', firedBy: { kind: 'person' } },
    ]);
  });

  test("stays inside the asker's line, when it is asked and when it is approved", async () => {
    const { company, ceo } = await start();
    const send = (agent: { id: string }) => ceo.api.send('POST', '/requests/firing', firing(agent));
    expect(await send(ceo)).toEqual(refusal(403, 'does not report to you'));
    expect(await send(await hire(company))).toEqual(refusal(403, 'does not report to you'));
    expect(await send(await hire(await newCompany(vigil)))).toEqual(refusal(404));
    const clerk = await hire(company, { reportsTo: ceo.id });
    const { body: request } = await send(clerk);
    await company.patch(`/agents/${clerk.id}`, { reportsTo: null });
    expect(await approve(company, request)).toEqual(changed('Clerk no longer reports to Chief'));
  });
});

describe('a change of model', () => {
  const to = ({ id }: { id: string }, model: string) => ({
    agentId: id,
    provider: 'mock',
    model,
    rationale: 'To fit the work.',
  });

  test('needs a person only when it is dearer, and leaves the rest of the runtime alone', async () => {
    const { company, ceo } = await start();
    const clerk = await hire(company, { reportsTo: ceo.id, runtime: onMiddlingProgram });
    const runtime = async () => (await company.get(`/agents/${clerk.id}`)).runtime;
    expect(await ceo.api.post('/requests/model', to(clerk, 'cheap'))).toEqual({ request: null });
    expect(await runtime()).toEqual({ ...onMiddlingProgram, model: 'cheap' });
    const { request } = await ceo.api.post('/requests/model', to(clerk, 'dear'));
    expect((await runtime()).model).toBe('cheap');
    await approve(company, request);
    expect(await runtime()).toEqual({ ...onMiddlingProgram, model: 'dear' });
  });

  test("is refused for an unpriced model, another's agent, and a model that has changed meanwhile", async () => {
    const { company, ceo } = await start();
    const send = (body: object) => ceo.api.send('POST', '/requests/model', body);
    expect(await send(to(ceo, 'new'))).toEqual(refusal(400, 'no known price'));
    expect(await send(to(await hire(company, { runtime: onMiddlingProgram }), 'cheap'))).toEqual(
      refusal(403),
    );
    expect(await send(to(await hire(company, { reportsTo: ceo.id }), 'cheap'))).toEqual(
      refusal(409, 'uses no model'),
    );
    const clerk = await hire(company, { reportsTo: ceo.id, runtime: onModel('middling') });
    const { request } = (await send(to(clerk, 'dear'))).body;
    await company.patch(`/agents/${clerk.id}`, { runtime: onModel('cheap') });
    expect(await approve(company, request)).toEqual(changed('Clerk no longer uses middling'));
  });
});
