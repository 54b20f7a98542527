import { expect, test } from 'vitest';
import { makeChange } from '#core/actions/change.ts';
import { INSTANCE_CHAIN } from '#core/audit/chain.ts';
import { newPerson, query, refusal, shell } from '#core/company.fixtures.ts';
import { ensureOperator } from '#core/people/people.ts';
import { templateOf } from '#core/templates/export.ts';
import { createFromTemplate } from '#core/templates/found.ts';
import { loadBundled } from '#core/templates/sources.ts';
import { useInstance } from '#testing/instance.ts';
import { setKey, startVenue, venueOn } from '#testing/venues.ts';

const vigil = useInstance();
const open = async (template: object, more: object = {}) =>
  vigil.api.inCompany((await vigil.api.post('/imports', { template, paused: true, ...more })).companyId);
const base = { format: 'vigil-template', version: 1, name: 'From outside' };
const source = `import { defineStrategy } from 'vigil-desk/strategy';
export default defineStrategy({ name: 'mine', params: { lean: { default: 0.5 } }, price: ({ params }) => ({ probability: params.lean, reason: 'Mine.' }) });`;
const withPlugIn = {
  ...base,
  desk: {
    bankroll: '100',
    speed: 0.001,
    strategies: [{ name: 'mine', source, params: { lean: 0.6 }, capital: '10' }],
  },
};

/** On practice markets, so that nothing outside is called. */
async function offline(name: string) {
  const { desk, ...template } = (await loadBundled(name)) as any;
  return { ...template, ...(desk && { desk: { ...desk, mode: 'replay', venues: {}, speed: 0.001 } }) };
}

test.each(['prediction-market-fund', 'sports-arbitrage-desk', 'back-office'])(
  '%s previews as it is bundled, and exports, imports and exports to the same file',
  async (name) => {
    const before = await query(vigil, "select count(*) from audit_entries where action like 'companies.%'");
    const preview = await vigil.api.post('/imports/preview', { template: await loadBundled(name) });
    expect(preview).toMatchObject({ holds: [], agents: { length: 5 } });
    expect(await query(vigil, "select count(*) from audit_entries where action like 'companies.%'")).toEqual(
      before,
    );

    const first = await (await open(await offline(name))).get('/template');
    expect(first.agents).toHaveLength(5);
    expect(JSON.stringify(await (await open(first)).get('/template'))).toBe(JSON.stringify(first));
  },
);

test('the fund imports twice with different bankrolls, and Back Office has no desk', async () => {
  const template = await offline('prediction-market-fund');
  for (const bankroll of ['500.00', '25000.00'])
    expect(await (await open(template, { inputs: { bankroll } })).get('/portfolio')).toMatchObject({
      cash: bankroll,
    });
  expect(await vigil.api.send('POST', '/imports', { template, inputs: { bankroll: 'lots' } })).toMatchObject(
    refusal(400, 'desk.bankroll'),
  );
  expect(await vigil.api.send('POST', '/imports', { template, inputs: { bankrol: '1' } })).toMatchObject(
    refusal(400, 'inputs.bankrol'),
  );
  expect((await (await open(await offline('back-office'))).send('GET', '/desk')).status).toBe(404);
});

test("a template's code is shown, is not loaded until the operator approves it, and exports alike before and after", async () => {
  expect((await vigil.api.post('/imports/preview', { template: withPlugIn })).holds).toMatchObject([
    { shown: expect.stringContaining(source) },
  ]);
  const company = await open(withPlugIn);
  const held = await company.get('/template');
  expect(await company.list('/strategies')).toEqual([]);

  const [request] = await company.list('/approvals');
  const owner = await newPerson(vigil, company, 'owner');
  expect(await company.withToken(owner.token).send('POST', `/approvals/${request.id}/approve`)).toMatchObject(
    refusal(403, 'operator'),
  );
  await company.post(`/approvals/${request.id}/approve`);
  await company.find('/strategies', ({ name }) => name === 'mine');
  expect(await company.get('/template')).toEqual(held);
});

test("a template's endpoint is not called until it is approved, and an export holds no key", async () => {
  const at = await startVenue('kalshi');
  const venues = {
    kalshi: { endpoint: at.url, simulated: true, watchlist: [at.market] },
    polymarket: { use: 'off' },
  };
  const company = await open({ ...base, desk: { mode: 'paper', bankroll: '100', venues } });
  expect(await venueOn(company, 'kalshi')).toMatchObject({ use: 'off' });
  const [request] = await company.list('/approvals');
  expect(request.terms.shown).toContain(at.url);
  const owner = await newPerson(vigil, company, 'owner');
  expect(await owner.api.send('PATCH', '/venues/kalshi', { use: 'trade' })).toMatchObject(
    refusal(403, 'operator'),
  );
  await company.post(`/approvals/${request.id}/approve`);
  await company.find('/markets', ({ id }) => id === at.market);

  await setKey(company, at);
  await company.put('/providers/anthropic', { kind: 'anthropic', key: 'a-made-up-model-key' });
  expect(JSON.stringify(await company.get('/template'))).not.toMatch(/PRIVATE KEY|made-up/);
  await company.patch('/venues/kalshi', { use: 'off' });
});

test('a held command is not freed by a harmless edit, or by copying its company', async () => {
  const runtime = shell('true');
  const company = await open({ ...base, agents: [{ key: 'a', name: 'A', role: 'clerk', runtime }] });
  const { api } = await newPerson(vigil, company, 'owner');
  const [agent] = await company.list('/agents');
  await api.patch(`/agents/${agent.id}`, { runtime: { ...runtime, network: false } });
  expect(await api.send('POST', `/agents/${agent.id}/resume`)).toMatchObject(refusal(403, 'operator'));

  const { core } = vigil.instance;
  const template = await templateOf({ db: core.db, companyId: company.companyId });
  const { change } = await makeChange(core, INSTANCE_CHAIN, await ensureOperator(core), (onInstance) =>
    createFromTemplate(onInstance, template, { from: company.companyId }),
  );
  const copy = vigil.api.inCompany(change.companyId);
  const owner = await newPerson(vigil, copy, 'owner');
  expect(await owner.api.send('POST', `/agents/${(await copy.find('/agents')).id}/resume`)).toMatchObject(
    refusal(403, 'operator'),
  );
});

test("a preview shows every skill's files", async () => {
  const files = [
    { path: 'SKILL.md', text: '---\nname: tidy\ndescription: Tidies.\n---\nRun it.' },
    { path: 'run.sh', text: 'echo tidy', executable: true },
  ];
  const { skillFiles } = await vigil.api.post('/imports/preview', {
    template: { ...base, skills: [{ files }] },
  });
  expect(skillFiles).toContain('run.sh (a program)\necho tidy');
});

test('an import never makes a live desk', async () => {
  const template = { ...base, desk: { mode: 'live', bankroll: '100' } };
  expect(await vigil.api.send('POST', '/imports', { template, approve: true })).toMatchObject(
    refusal(400, 'desk.mode'),
  );
});

test('a failure at any table that an import writes leaves every table as it was', async () => {
  const template = {
    ...(await offline('sports-arbitrage-desk')),
    knowledge: [{ path: 'a.md', text: 'A.' }],
    tickets: [{ title: 'First' }],
  };
  const tables = [
    'companies',
    'members',
    'goals',
    'agents',
    'skill_files',
    'tickets',
    'desks',
    'desk_limits',
    'postings',
    'strategies',
    'feeds',
    'odds_sources',
  ];
  const counts = () =>
    query(vigil, `select ${tables.map((table) => `(select count(*) from ${table}) as ${table}`).join()}`);
  const before = await counts();
  for (const table of tables) {
    await query(
      vigil,
      `create trigger fault before insert on ${table} for each row execute function refuse_change()`,
    );
    const { status } = await vigil.api.send('POST', '/imports', { template });
    await query(vigil, `drop trigger fault on ${table}`);
    expect([table, status, await counts()]).toEqual([table, 500, before]);
  }
});
