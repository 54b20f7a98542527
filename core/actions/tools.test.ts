import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { useInstance } from '#testing/instance.ts';
import { auditOf, newCompany, runningAgent } from '../company.fixtures.ts';
import { agentWithRunToken } from '../runs/run-tokens.ts';
import { cashInput } from './fields.ts';
import { toolSchemaOf } from './tools-schema.ts';
import { callTool, toolNameOf, toolsFor } from './tools.ts';

const vigil = useInstance();

async function newAgent(role = 'clerk') {
  const { core } = vigil.instance;
  const company = await newCompany(vigil);
  const run = await runningAgent(vigil, company, { role });
  const by = { caller: (await agentWithRunToken(core.db, run.token))!, companyId: company.companyId };
  const call = (name: string, input?: unknown): Promise<any> => callTool(core, by, name, input);
  return { company, run, by, call, tools: await toolsFor(core, by) };
}

test('every action makes a tool that the providers accept, under a name of its own', () => {
  const actions = [...vigil.instance.core.registry.actions.values()];
  const ajv = new Ajv2020({ validateFormats: false, strict: false });
  for (const { name, input } of actions) {
    const schema = toolSchemaOf(input, []);
    // Clients put `mcp__vigil__` before a name, and providers take 64 characters.
    expect(toolNameOf(name)).toMatch(/^[a-zA-Z]+(_[a-zA-Z]+)+$/);
    expect(name.length).toBeLessThanOrEqual(52);
    expect(ajv.validateSchema(schema), name).toBe(true);
    expect(JSON.stringify(schema), name).not.toMatch(/"(\$ref|\$defs|oneOf|allOf|const|prefixItems)":/);
    expect(Object.keys(schema.properties)).toEqual(Object.keys(input.shape));
  }
});

test('a schema keeps what guides a model, and ends even when it contains itself', () => {
  const tree: z.ZodType = z.lazy(() => z.object({ child: tree.optional() }));
  const input = z.strictObject({
    amount: cashInput.describe('A cap.'),
    kind: z.literal('a').meta({ id: 'OnlyInThisTest' }).nullable().optional(),
    count: z.int().min(1),
    tree,
  });
  expect(toolSchemaOf(input, ['tree'])).toEqual({
    type: 'object',
    properties: {
      amount: { type: 'string', description: 'A cap. Such as "120.50"' },
      kind: { anyOf: [{ type: 'string', enum: ['a'] }, { type: 'null' }] },
      count: { type: 'integer', minimum: 1 },
    },
    required: ['amount', 'count'],
  });
});

test("a role's tools all exist and are permitted, and stay within their size", async () => {
  const { core } = vigil.instance;
  const { by, tools: ofClerk } = await newAgent();
  expect(JSON.stringify(ofClerk).length).toBeLessThan(10_000);
  expect(ofClerk.map(({ name }) => name)).not.toContain('goals_create');
  for (const role of core.registry.roles.values()) {
    const tools = await toolsFor(core, { ...by, caller: { ...by.caller, role: role.name } });
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining((role.tools ?? []).map(toolNameOf)));
    expect(JSON.stringify(tools).length, role.name).toBeLessThan(24_000);
  }
});

test('a repeated call makes one record, a null is a field left out, and a list is short', async () => {
  const { company, call } = await newAgent();
  const [first, second] = await Promise.all(
    [1, 2].map(() => call('tickets_create', { title: 'A', body: null })),
  );
  expect(first).toMatchObject({ ok: true, output: { title: 'A', createdAt: expect.any(String) } });
  expect(second).toEqual(first);
  for (let index = 0; index < 21; index++) await company.post('/tickets', { title: `${index}` });
  expect((await call('tickets_list')).output.items).toHaveLength(20);
  expect((await call('tickets_list', { limit: 50 })).output.items).toHaveLength(22);
});

test('refusals are data, and each call is in the audit trail', async () => {
  const { company, run, call } = await newAgent();
  const deep = JSON.parse('{"a":'.repeat(5_000) + '1' + '}'.repeat(5_000));
  const refused = [
    ['no_such\0tool', {}, 'not_found', 'There is no tool'],
    ['approvals_approve', { id: run.runId }, 'forbidden', 'Only a person'],
    ['proposals_submit', {}, 'forbidden', 'orders.trade'],
    ['ledger_verify', {}, 'forbidden', 'not one of your tools'],
    ['tickets_create', 'text', 'invalid_input', 'must be a JSON object'],
    ['tickets_create', { title: 'A', constructor: null }, 'invalid_input', 'constructor'],
    ['tickets_create', deep, 'invalid_input', 'nested'],
  ] as const;
  for (const [name, input, code, words] of refused)
    expect(await call(name, input), name).toEqual({
      ok: false,
      error: { code, message: expect.stringContaining(words) },
    });
  await call('agents_list');

  const entries = await auditOf(company, 'tools.refuse');
  expect(entries.map(({ data }) => [data.tool, data.code])).toEqual(
    refused.map(([name, , code]) => [name, code]),
  );
  expect(await auditOf(company, 'tools.call')).toMatchObject([
    { subject: `run:${run.runId}`, actor: { id: run.agentId }, data: { tool: 'agents_list' } },
  ]);
  expect(await company.get('/audit/verification')).toMatchObject({ whole: true });
});

test('an entry is small and holds no secret', async () => {
  const { company, run, call } = await newAgent();
  await call('venues_setKey', { privateKey: 'made-up-key', note: run.token, rest: 'x'.repeat(500_000) });
  await call('tickets_create', { title: `My token is ${run.token}` });
  const trail = JSON.stringify([await company.list('/audit'), await company.list('/tickets')]);
  expect(trail).not.toContain('made-up-key');
  expect(trail).not.toContain(run.token);
  const [{ data }] = await auditOf(company, 'tools.refuse');
  expect(data).toMatchObject({ input: expect.stringContaining('[hidden]'), inputHash: expect.any(String) });
  expect(JSON.stringify(data).length).toBeLessThan(1_500);
});

test("an agent reaches no other company, and writes nothing in that company's trail", async () => {
  const { core } = vigil.instance;
  const { by } = await newAgent();
  const other = await newCompany(vigil);
  const abroad = { ...by, companyId: other.companyId };
  await expect(toolsFor(core, abroad)).rejects.toMatchObject({ code: 'not_found' });
  await expect(callTool(core, abroad, 'tickets_list', {})).rejects.toMatchObject({ code: 'not_found' });
  expect(await auditOf(other, 'tools.refuse')).toEqual([]);
});
