import { expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { newPerson, query, refusal, times } from '../company.fixtures.ts';
import { booked, MODEL, useModelProvider } from '../meter/calls.fixtures.ts';
import { PROVIDER_KEY } from '../meter/meter.fixtures.ts';
import { CEO_JOB } from './ceo-job.ts';
import { approve, named } from './governance.fixtures.ts';
import { youngCompany } from './mission.fixtures.ts';

const vigil = useInstance();
const provider = useModelProvider();

const mission = (changes: object = {}) => ({
  name: 'Tide Tables',
  mission: 'Publish a weekly letter about the sea.',
  provider: { kind: 'anthropic', url: provider.url, key: PROVIDER_KEY, ownNetwork: true },
  model: MODEL,
  ...changes,
});

const untilIdle = (companyId: string) =>
  expect
    .poll(() =>
      query(
        vigil,
        `select from wakes where company_id = '${companyId}'
         union all select from runs where company_id = '${companyId}' and status = 'running'`,
      ),
    )
    .toEqual([]);

test('from a key and a mission, the CEO proposes goals and a hire, who is approved and does the work', async () => {
  provider.script(youngCompany);
  const { companyId, ceoId } = await vigil.api.post('/missions', mission());
  const company = vigil.api.inCompany(companyId);

  const goals = await company.find('/approvals?kind=goals');
  await untilIdle(companyId);
  await approve(company, goals);
  const hire = await company.find('/approvals?kind=hire');
  await company.find('/tickets?status=done');
  await untilIdle(companyId);
  await approve(company, hire);
  const ticket = await company.find('/tickets?status=done', ({ title }) => title === 'Write issue 1');
  await untilIdle(companyId);

  const [writer] = await named(company, 'Writer');
  const goal = (await company.list('/goals')).at(-1);
  expect(writer).toMatchObject({
    standing: 'staff',
    reportsTo: ceoId,
    goalId: goal.id,
    monthlyBudget: '20.00',
  });
  expect(ticket).toMatchObject({ assigneeId: writer.id, goalId: goal.id });
  expect(await company.get('')).toMatchObject({
    strategy: 'Start with one good issue.',
    monthlyBudget: '50.00',
  });
  expect((await company.get(`/agents/${ceoId}`)).monthlyBudget).toBe('25.00');
  expect(new Set((await company.list('/runs')).map(({ status }) => status))).toEqual(new Set(['succeeded']));
  expect((await booked(vigil, company)).micros).toBe(provider.tally().micros);

  const [{ system, tools }] = provider.requests as [(typeof provider.requests)[number]];
  expect(system).toContain('Publish a weekly letter about the sea.');
  const toolsInJob = CEO_JOB.match(/\b[a-z]+_\w+/g)!;
  expect(tools).toEqual(expect.arrayContaining(toolsInJob));
  expect(await query(vigil, `select from audit_entries where data like '%${PROVIDER_KEY}%'`)).toEqual([]);
}, 90_000);

test('a refusal names its field and leaves no company, and only the operator may start one', async () => {
  const before = await vigil.api.list('/companies');
  const send = (changes: object) => vigil.api.send('POST', '/missions', mission(changes));
  expect(await send({ model: 'unheard-of' })).toEqual(refusal(400, 'price: is required'));
  expect(await send({ provider: { kind: 'anthropic' } })).toEqual(refusal(400, 'provider.key: is required'));
  expect(await send({ mission: ' ' })).toEqual(refusal(400, 'mission'));
  expect(await send({ monthlyBudget: '0' })).toEqual(refusal(400, 'monthlyBudget'));
  expect(await (await newPerson(vigil)).api.send('POST', '/missions', mission())).toEqual(refusal(403));
  expect(await query(vigil, 'select from companies')).toHaveLength(before.length);
});

test('a local model needs a price and no key, and a repeated request starts one company', async () => {
  const local = mission({
    provider: { kind: 'openai-compatible', url: provider.url, ownNetwork: true },
    model: 'my-own',
    price: { input: '0', output: '0' },
    clientId: 'once',
  });
  const [first, second] = await times(2, () => vigil.api.post('/missions', local));
  expect(second).toEqual(first);
  const run = await vigil.api.inCompany(first.companyId).find('/runs', ({ finishedAt }) => finishedAt);
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Done.' });
});
