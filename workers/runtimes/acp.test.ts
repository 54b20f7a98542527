import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { confinementStatus } from '#base/confinement/index.ts';
import { finishedRun, hire, logOf, newCompany, runOnce, runsOf } from '#core/company.fixtures.ts';
import { booked, companyWith, MODEL, useModelProvider } from '#core/meter/calls.fixtures.ts';
import { giveSkill } from '#core/skills/skills.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { choosePermission } from './acp-permission.ts';

const vigil = useInstance();
const provider = useModelProvider();

const acp = (plan: object, fields = {}) => ({
  kind: 'acp',
  command: 'node',
  args: [path.join(import.meta.dirname, 'acp-agent.fixtures.ts'), JSON.stringify(plan)],
  ...fields,
});
const textOf = async (company: Api, run) => (await logOf(company, run)).map(({ text }) => text).join('\n');
const options = ['reject_once', 'allow_always', 'allow_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));

async function runAgain(company: Api, agent) {
  const earlier = new Set((await runsOf(company, agent)).map(({ id }) => id));
  await company.post(`/agents/${agent.id}/wake`);
  return finishedRun(company, agent, ({ id }) => !earlier.has(id));
}

async function twoRunsOnATicket(plan: object) {
  const company = await newCompany(vigil);
  const agent = await hire(company, { runtime: acp(plan) });
  const ticket = await company.post('/tickets', { title: 'Think', assigneeId: agent.id });
  await finishedRun(company, agent);
  return { company, agent, ticket, second: await runAgain(company, agent) };
}

test.for([
  ['HTTP', { mcpCapabilities: { http: true } }],
  ['standard input and output', {}],
] as const)('an agent is briefed, and completes a ticket through MCP over %s', async ([, capabilities]) => {
  const company = await newCompany(vigil, { mission: 'Count everything.' });
  const steps = [['echoPrompt'], ['readSkill', 'tally'], ['close'], ['say', 'All '], ['say', 'counted.']];
  const agent = await hire(company, { runtime: acp({ capabilities, steps }) });
  await giveSkill(company, agent, 'tally');
  const ticket = await company.post('/tickets', { title: 'Count the sheep', assigneeId: agent.id });
  const run = await finishedRun(company, agent);
  expect(run).toMatchObject({ status: 'succeeded', summary: 'All counted.' });
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
  expect(await textOf(company, run)).toMatch(
    /Count everything\..*Count the sheep.*name: tally.*→ tickets_update/s,
  );
});

test('it is allowed what its sandbox allows, and is lent no file of the worker', async () => {
  const company = await newCompany(vigil);
  const toolCall = { toolCallId: '1', title: 'Run the tests', kind: 'execute' };
  const steps = [
    ['ask', ['session/request_permission', { toolCall, options }]],
    ['ask', ['fs/read_text_file', { path: path.join(vigil.dataDir, 'format-version') }]],
  ];
  const run = await runOnce(company, { runtime: acp({ steps, refusesMcp: true }) });
  const chosen = (await confinementStatus()).available ? 'allow_once' : 'reject_once';
  expect(await textOf(company, run)).toMatch(
    new RegExp(`took no MCP server.*Run the tests.*"${chosen}"`, 's'),
  );
  expect(run).toMatchObject({ status: 'succeeded', summary: '{"code":-32601}' });
});

test.for([
  [true, 'execute', options, 'allow_once'],
  [true, 'execute', options.slice(0, 2), 'allow_always'],
  [false, 'execute', options, 'reject_once'],
  [false, 'edit', options.slice(1), undefined],
  [false, 'read', options, 'allow_once'],
  [false, 'read', options.slice(0, 2), 'reject_once'],
] as const)('confined %s, a request to %s', ([isConfined, kind, offered, chosen]) => {
  const request: any = { toolCall: { toolCallId: '1', kind }, options: offered };
  expect(choosePermission(request, isConfined)?.optionId).toBe(chosen);
});

describe('a session', () => {
  const steps = [['countTurn']];

  test('is loaded for its ticket without its replay, and another ticket gets a new one', async () => {
    const { company, agent, ticket, second } = await twoRunsOnATicket({
      steps,
      capabilities: { loadSession: true },
    });
    expect(second.summary).toBe('Turn 2 of this session.');
    expect(await textOf(company, second)).not.toContain('replay');
    await company.patch(`/tickets/${ticket.id}`, { status: 'cancelled' });
    const other = await company.post('/tickets', { title: 'Another', assigneeId: agent.id });
    const third = await finishedRun(company, agent, ({ ticketId }) => ticketId === other.id);
    expect(third.summary).toBe('Turn 1 of this session.');
  });

  test.for([
    ['resumed', { capabilities: { sessionCapabilities: { resume: {} } } }, 'Turn 2'],
    ['begun afresh when it is lost', { capabilities: { loadSession: true }, forgets: true }, 'Turn 1'],
  ] as const)('is %s', async ([, plan, turn]) => {
    const { second } = await twoRunsOnATicket({ steps, ...plan });
    expect(second).toMatchObject({ status: 'succeeded', summary: expect.stringContaining(turn) });
  });
});

describe('spend', () => {
  const usage = { totalTokens: 1_300, inputTokens: 1_000, outputTokens: 200, thoughtTokens: 100 };
  const onModel = { provider: 'mock', model: MODEL };

  test.for([true, false])(
    'in one session is booked once, when restating the total is %s',
    async (restatesTotal) => {
      const steps = [['spend', 0.1], ['spend', 0.2], ['countTurn']];
      const { company, second } = await twoRunsOnATicket({
        steps,
        usage,
        restatesTotal,
        capabilities: { loadSession: true },
      });
      expect(second.summary).toContain(restatesTotal ? 'Turn 2' : 'Turn 1');
      expect(await booked(vigil, company)).toMatchObject({ micros: 600_000n, tokens: 2_600 });
    },
  );

  test('at the cap cancels the turn, and what the agent reports as it stops is booked too', async () => {
    const company = await newCompany(vigil);
    const steps = [['spend', 0.6], ['spend', 0.6], ['awaitCancel'], ['spend', 0.0000001]];
    const run = await runOnce(company, { monthlyBudget: '1', runtime: acp({ steps }) });
    expect(run.status).toBe('cancelled');
    expect(await company.get(`/agents/${run.agentId}`)).toMatchObject({
      pausedFor: 'budget',
      spent: '1.200001',
    });
  });

  test('through the gateway is not booked again when the agent reports it', async () => {
    const company = await companyWith(vigil, provider.url);
    const steps = [
      ['callModel', MODEL],
      ['spend', 5],
    ];
    expect((await runOnce(company, { runtime: acp({ steps, usage }, onModel) })).status).toBe('succeeded');
    expect(await booked(vigil, company)).toMatchObject({ calls: 1, micros: provider.tally().micros });
  });

  test("in tokens alone is priced as the agent's model", async () => {
    const company = await companyWith(vigil, provider.url);
    await runOnce(company, { runtime: acp({ usage }, onModel) });
    expect(await booked(vigil, company)).toMatchObject({ micros: 7_500n, tokens: 1_300 });
  });

  test.for([
    [{ usage }, 'tokens but no cost'],
    [{ steps: [['spend', 3]], currency: 'credits' }, 'in credits, and budgets are in USD'],
  ] as const)('that cannot be priced fails the run, and asks the board: %#', async ([plan, words]) => {
    const company = await newCompany(vigil);
    const run = await runOnce(company, { runtime: acp(plan) });
    expect(run).toMatchObject({ status: 'failed', summary: expect.stringContaining(words) });
    expect(await company.list('/approvals')).toMatchObject([{ kind: 'retry' }]);
  });
});

test.for([
  [acp({ steps: [['exit', 3]] }), 'exited with code 3 in the middle of its turn. Out of memory.'],
  [
    { kind: 'acp', command: 'echo', args: ['Hello.'] },
    'exited with code 0 without answering as an ACP agent',
  ],
  [acp({ version: 7 }), 'speaks version 7'],
  [acp({ needsSignIn: true }), 'has no model to use'],
  [acp({ stopReason: 'refusal' }), 'refused to go on'],
] as const)('a failed run says why: %#', async ([runtime, words]) => {
  const run = await runOnce(await newCompany(vigil), { runtime });
  expect(run).toMatchObject({ status: 'failed', summary: expect.stringContaining(words) });
});

test('an agent that ignores the cancel is killed', async () => {
  const company = await newCompany(vigil);
  const agent = await hire(company, { runtime: acp({ steps: [['say', 'Working.\n'], ['hang']] }) });
  await company.post(`/agents/${agent.id}/wake`);
  await company.find(`/runs/${(await company.find('/runs')).id}/log`, ({ text }) => text === 'Working.');
  await company.post(`/agents/${agent.id}/pause`);
  expect((await finishedRun(company, agent)).status).toBe('cancelled');
});
