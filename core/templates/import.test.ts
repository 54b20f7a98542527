import { expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { query, refusal, shell } from '../company.fixtures.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));

const header = { format: 'vigil-template', version: 1, name: 'Back Office' };
const agent = (key: string, fields: object = {}) => ({ key, name: key, role: 'ceo', ...fields });
const goal = (key: string, fields: object = {}) => ({ key, title: key, ...fields });

async function importOf(fields: object, options: object = {}) {
  const { companyId, warnings } = await vigil.api.post('/imports', {
    template: { ...header, ...fields },
    ...options,
  });
  const company = vigil.api.inCompany(companyId);
  const byName = async (path: string) =>
    Object.fromEntries((await company.list(path)).map((item) => [item.name ?? item.title, item]));
  return { company, warnings, agents: await byName('/agents'), goals: await byName('/goals') };
}

async function rowCounts() {
  const tables = ['companies', 'members', 'goals', 'agents', 'desks', 'audit_entries', 'audit_heads'];
  return query(
    vigil,
    `select ${tables.map((table) => `(select count(*) from ${table}) as ${table}`).join()}`,
  );
}

test('an agent with a command, an address or a model starts paused, and the warning shows what it needs', async () => {
  const model = { provider: 'main', model: 'm' };
  const runtimes = [
    { kind: 'acp', command: 'agent', args: ['--acp'], network: true },
    { kind: 'codex', ...model },
    { kind: 'http', url: 'https://agents.example/run' },
    { kind: 'model', ...model },
  ];
  const agents = runtimes.map((runtime) => ({
    key: runtime.kind,
    name: runtime.kind,
    role: 'clerk',
    runtime,
  }));
  const { companyId, warnings } = await vigil.api.post('/imports', {
    template: { format: 'vigil-template', version: 1, name: 'Firm', monthlyTokens: 5, agents },
  });
  expect(warnings.map((each) => each.replace(', and stays paused until you resume it.', ''))).toEqual([
    'acp runs the command ["agent","--acp"] with the network',
    'codex runs the command ["codex"], needs a model provider named "main"',
    'http sends its work to https://agents.example/run',
    'model needs a model provider named "main"',
  ]);
  const company = vigil.api.inCompany(companyId);
  expect((await company.list('/agents')).map(({ status }) => status)).toEqual(Array(4).fill('paused'));
  expect(await company.get('')).toMatchObject({ monthlyTokens: 5 });
});

test('a template makes a company with its goals, reporting lines and heartbeats, in any order', async () => {
  const heartbeats = [{ name: 'New year', cron: '0 9 1 1 *', timeZone: 'Europe/Paris' }];
  const { company, agents, goals, warnings } = await importOf(
    {
      mission: 'Keep honest books',
      goals: [goal('month', { parent: 'year' }), goal('year')],
      agents: [agent('deputy', { reportsTo: 'chief', goal: 'month', heartbeats }), agent('chief')],
    },
    { name: 'Renamed' },
  );
  expect(warnings).toEqual([]);
  expect(await company.get('')).toMatchObject({
    name: 'Renamed',
    mission: 'Keep honest books',
    level: 'owner',
  });
  expect(goals.month.parentId).toBe(goals.year.id);
  expect(agents.deputy).toMatchObject({
    reportsTo: agents.chief.id,
    goalId: goals.month.id,
    heartbeats,
    status: 'active',
  });
  expect(await company.get('/audit/verification')).toMatchObject({ whole: true, entries: 5 });
});

test('an input can stand for a number, and a number for an amount', async () => {
  const agents = [agent('a', { timeoutSeconds: '{{seconds}}', monthlyBudget: 30 })];
  const template = {
    format: 'vigil-template',
    version: 1,
    name: 'Typed',
    inputs: [{ name: 'seconds', label: 'Seconds' }],
    agents,
  };
  const { companyId } = await vigil.api.post('/imports', { template, inputs: { seconds: '90' } });
  expect(await vigil.api.inCompany(companyId).list('/agents')).toMatchObject([
    { timeoutSeconds: 90, monthlyBudget: '30.00' },
  ]);
});

test('imported caps are enforced', async () => {
  const { company, agents } = await importOf({
    monthlyBudget: '5',
    agents: [agent('capped', { monthlyBudget: '1' }), agent('free')],
  });
  const statusesAfter = async (amount: string) => {
    await company.post('/costs', { clientId: amount, agentId: agents.capped.id, amount });
    return (await company.list('/agents')).map(({ status }) => status);
  };
  expect(await statusesAfter('1')).toEqual(['active', 'paused']);
  expect(await statusesAfter('4')).toEqual(['paused', 'paused']);
});

test("a template's command is shown and stays off, and `paused` pauses everyone", async () => {
  const staff = { agents: [agent('script', { runtime: shell('echo hello') }), agent('chief')] };
  const { agents, warnings } = await importOf(staff);
  expect(warnings).toEqual([expect.stringContaining('["sh","-c","echo hello"]')]);
  expect([agents.script.status, agents.chief.status]).toEqual(['paused', 'active']);
  expect((await importOf(staff, { paused: true })).agents.chief.status).toBe('paused');
});

test('the longest reporting line imports, and cannot then be made a circle', async () => {
  const line = Array.from({ length: 200 }, (_, index) =>
    agent(`a${index}`, index ? { reportsTo: `a${index - 1}` } : {}),
  );
  const { company, agents } = await importOf({ agents: line.toReversed() });
  for (const reportsTo of [agents.a199.id, agents.a0.id]) {
    expect(await company.send('PATCH', `/agents/${agents.a0.id}`, { reportsTo })).toEqual(
      refusal(400, 'reportsTo: '),
    );
  }
  expect(await company.patch(`/agents/${agents.a199.id}`, { reportsTo: agents.a0.id })).toMatchObject({
    name: 'a199',
  });
});

test('a fault is named by its place, and leaves nothing behind', async () => {
  const before = await rowCounts();
  const target = { measure: 'luck', bound: 'at-least', value: '1' };
  const tooDeep = Array.from({ length: 11 }, (_, index) =>
    goal(`g${index}`, index ? { parent: `g${index - 1}` } : {}),
  );
  const cases: [object, string][] = [
    [{ format: 'other' }, 'not a Vigil template'],
    [{ version: 2 }, 'Upgrade Vigil'],
    [{ name: undefined }, 'name: is required'],
    [{ agnets: [] }, 'agnets: is not a known field'],
    [{ agents: [agent('a'), agent('b', { monthlyBudget: 'lots' })] }, 'agents[1].monthlyBudget: '],
    [{ agents: [agent('a'), agent('a')] }, 'agents[1].key: is used twice'],
    [{ agents: [agent('a'), agent('b', { reportsTo: 'c' })] }, 'agents[1].reportsTo: no key'],
    [
      { agents: [agent('a', { reportsTo: 'b' }), agent('b', { reportsTo: 'a' })] },
      'reportsTo: leads back to itself',
    ],
    [{ agents: [agent('a'), agent('b', { goal: 'none' })] }, 'agents[1].goal: no key'],
    [{ agents: [agent('a'), agent('b', { role: 'clerk' })] }, 'agents[1].runtime: is required'],
    [{ agents: Array.from({ length: 201 }, (_, index) => agent(`a${index}`)) }, 'agents: '],
    [{ goals: [goal('a'), goal('b', { target })] }, 'goals[1].target.measure: must be one of'],
    [{ goals: tooDeep }, 'goals[10].parent'],
    [
      { agents: [agent('a')], desk: { bankroll: '100', limits: { orderLoss: '2' } } },
      'desk.limits.orderLoss: ',
    ],
  ];
  for (const [fields, words] of cases) {
    const reply = await vigil.api.send('POST', '/imports', { template: { ...header, ...fields } });
    expect.soft(reply).toEqual(refusal(400, words));
  }
  expect(await rowCounts()).toEqual(before);
});

test('a failure in the last step leaves nothing behind', async () => {
  const before = await rowCounts();
  await query(vigil, 'alter table desks add constraint fails check (bankroll != 777000000)');
  const template = { ...header, goals: [goal('a')], agents: [agent('a')], desk: { bankroll: '777' } };
  expect((await vigil.api.send('POST', '/imports', { template })).status).toBe(500);
  expect(await rowCounts()).toEqual(before);
});
