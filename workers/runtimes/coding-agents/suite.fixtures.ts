// One suite for the stand-ins of `npm test` and the real programs of `npm run test:agents`.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { auditOf, hire, logOf, newCompany, workspaceOf } from '#core/company.fixtures.ts';
import { booked } from '#core/meter/calls.fixtures.ts';
import { addProvider, PROVIDER_KEY } from '#core/meter/meter.fixtures.ts';
import { giveSkill } from '#core/skills/skills.fixtures.ts';
import { workFolder } from '#core/workspaces/folders.ts';
import type { TestInstance } from '#testing/instance.ts';
import { startModelProvider, type ModelRequest, type Reply, type ToolCall } from '#testing/model-provider.ts';

export interface Subject {
  kind: 'claude-code' | 'codex';
  command: string | undefined;
  model: string;
  /** How the model asks for one of Vigil's tools, and for a shell command. */
  tool: (name: string, input: object) => ToolCall;
  shell: (command: string) => ToolCall;
}

export const claudeCode = (command: string, model = 'claude-sonnet-4-5'): Subject => ({
  kind: 'claude-code',
  command,
  model,
  tool: (name, input) => ({ name: `mcp__vigil__${name}`, input }),
  shell: (line) => ({ name: 'Bash', input: { command: line } }),
});

export const codex = (command: string, model = 'gpt-5'): Subject => ({
  kind: 'codex',
  command,
  model,
  tool: (name, input) => ({ name: `mcp__vigil.${name}`, input }),
  shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
});

const RUN_WAIT_MS = 120_000;
const prices = { input: '3', output: '15', cacheRead: '0.3', cacheWrite: '3.75' };

const wordsOf = ({ system, prompt }: ModelRequest) => `${system}\n${prompt}`;

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

export async function hireCoder(vigil: TestInstance, { kind, command, model }: Subject, fields: object = {}) {
  const provider = await startModelProvider();
  onTestFinished(() => provider.close());
  const company = await newCompany(vigil, { mission: 'Keep the tea hot.' });
  await addProvider(company, provider.url, {
    kind: kind === 'codex' ? 'openai' : 'anthropic',
    prices: { [model]: prices },
  });
  const runtime = { kind, command, provider: 'mock', model };
  const agent = await hire(company, { jobDescription: 'You mend kettles.', runtime, ...fields });
  const seen = new Set<string>();

  /** Gives the run that `cause` leads to, in which the model gives these replies and then the last one for ever. */
  async function run(cause: () => Promise<unknown>, ...replies: (Reply | string)[]) {
    const first = provider.requests.length;
    provider.script(() => replies[provider.requests.length - 1 - first] ?? replies.at(-1)!);
    await cause();
    const ended = await company.find(
      `/runs?agentId=${agent.id}`,
      (each) => each.finishedAt && !seen.has(each.id),
      RUN_WAIT_MS,
    );
    seen.add(ended.id);
    const log = (await logOf(company, ended)).map((line) => line.text).join('\n');
    return { ...ended, log, requests: provider.requests.slice(first) };
  }

  async function newTicket(title: string) {
    const { id } = await company.post('/tickets', { title });
    return {
      id,
      assign: () => company.patch(`/tickets/${id}`, { assigneeId: agent.id }),
      comment: () => company.post(`/tickets/${id}/comments`, { body: 'Please go on.' }),
    };
  }

  const wake = () => company.post(`/agents/${agent.id}/wake`);
  return {
    provider,
    company,
    agent,
    runtime,
    run,
    newTicket,
    wake,
    home: workspaceOf(vigil, company, agent),
  };
}

export function describeCodingAgent(name: string, vigil: TestInstance, subject: Subject) {
  describe(name, () => {
    addTests(vigil, subject);
  });
}

function addTests(vigil: TestInstance, subject: Subject) {
  const { tool, shell } = subject;

  test('completes a ticket through MCP, in its workspace, and its spend is what the provider bills', async () => {
    const { provider, company, agent, run, newTicket } = await hireCoder(vigil, subject);
    await giveSkill(company, agent, 'descaling');
    const { id, assign } = await newTicket('Mend the kettle');
    const ended = await run(
      assign,
      { text: 'I will take it.', toolCalls: [tool('tickets_checkOut', { id })] },
      {
        toolCalls: [shell('echo mended > kettle.txt; echo $((6 * 7))')],
        usage: { cacheReadTokens: 333, cacheWriteTokens: 77 },
      },
      { toolCalls: [tool('tickets_update', { id, status: 'done' })] },
      'The kettle is mended.',
    );

    expect(ended, ended.log).toMatchObject({ status: 'succeeded', summary: 'The kettle is mended.' });
    expect((await company.get(`/tickets/${id}`)).status).toBe('done');
    expect(await auditOf(company, 'tools.call')).toHaveLength(2);
    const workspace = workFolder(vigil.dataDir, { companyId: company.companyId, ticketId: id });
    expect(readFileSync(`${workspace}/kettle.txt`, 'utf8')).toBe('mended\n');
    expect(ended.log).toMatch(
      /^│ I will take it\.\n→ tickets_checkOut \{.*\n← .*in_progress.*\n→ .*kettle\.txt.*\n← 42$/m,
    );

    const told = wordsOf(ended.requests[0]);
    for (const words of ['Keep the tea hot.', 'You mend kettles.', 'Mend the kettle'])
      expect(told).toContain(words);
    expect(told).toMatch(/^- descaling:/m);
    expect(new Set(provider.requests.map(({ key }) => key))).toEqual(new Set([PROVIDER_KEY]));
    const { calls, micros, tokens } = provider.tally();
    expect(calls).toBe(4);
    expect(await booked(vigil, company)).toEqual({ calls, micros, tokens });
  });

  test("holds its run's token in no argument and no file, and the provider's key nowhere", async () => {
    const { run, wake, home } = await hireCoder(vigil, subject);
    const ended = await run(
      wake,
      {
        toolCalls: [
          shell(
            'echo "$VIGIL_TOKEN" > token; cat /proc/[0-9]*/cmdline > arguments; env > /tmp/env; cut -d= -f2- /tmp/env | rev > values',
          ),
        ],
      },
      'Done.',
    );
    expect(ended.status, ended.log).toBe('succeeded');
    const token = readFileSync(`${home}/token`, 'utf8').trim();
    const values = readFileSync(`${home}/values`, 'utf8');
    const reversed = (text: string) => text.split('').toReversed().join('');
    expect(values).toContain(reversed(token));
    expect(values).not.toContain(reversed(PROVIDER_KEY));
    expect(readFileSync(`${home}/arguments`, 'utf8')).toMatch(/--print|--json/);
    expect(filesIn(home).filter((file) => readFileSync(file).includes(token))).toEqual([`${home}/token`]);
  });

  test("resumes a ticket's conversation with today's job, keeps tickets apart, and begins afresh when it is lost", async () => {
    const { company, agent, run, newTicket, home } = await hireCoder(vigil, subject);
    const said = ({ requests }: { requests: ModelRequest[] }) =>
      requests[0]!.turns.flatMap((turn) => (turn.role === 'assistant' && turn.text ? turn.text : []));
    const kettle = await newTicket('Mend the kettle');
    await run(kettle.assign, 'The fuse has gone.');

    await company.patch(`/agents/${agent.id}`, { jobDescription: 'You now mend toasters too.' });
    const resumed = await run(kettle.comment, 'I have a new fuse.');
    expect(said(resumed), resumed.log).toEqual(['The fuse has gone.']);
    expect(wordsOf(resumed.requests[0])).toContain('You now mend toasters too.');
    expect(resumed.requests[0].prompt).toContain('Please go on.');

    const toaster = await newTicket('Mend the toaster');
    expect(said(await run(toaster.assign, 'Crumbs.'))).toEqual([]);

    expect(existsSync(`${home}/.conversations/${kettle.id}`)).toBe(true);
    rmSync(`${home}/.conversations/${kettle.id}`, { recursive: true });
    const afresh = await run(kettle.comment, 'Where was I?');
    expect(afresh, afresh.log).toMatchObject({
      status: 'succeeded',
      summary: 'Where was I?',
      ticketId: kettle.id,
    });
    expect(afresh.log).toContain('could not be resumed');
    expect(said(afresh)).toEqual([]);
  });

  test('is stopped by its budget in a loop, and goes on where it was once the board raises it', async () => {
    const { provider, company, agent, run, newTicket } = await hireCoder(vigil, subject, {
      monthlyBudget: '0.75',
    });
    const { id, assign } = await newTicket('Boil the sea');
    const stopped = await run(assign, {
      toolCalls: [tool('tickets_get', { id })],
      usage: { outputTokens: 8_000 },
    });

    expect(stopped.status, stopped.log).toBe('cancelled');
    expect(await company.get(`/agents/${agent.id}`)).toMatchObject({ status: 'paused' });
    const spent = await booked(vigil, company);
    const { calls, micros, tokens } = provider.tally();
    expect(spent).toEqual({ calls, micros, tokens });
    expect(calls).toBeGreaterThan(2);
    expect(micros).toBeLessThanOrEqual(750_000n);
    const requests = await company.list('/approvals');
    expect(requests).toMatchObject([{ kind: 'budget', status: 'pending' }]);

    const resumed = await run(() => company.post(`/approvals/${requests[0].id}/approve`), 'It is too wet.');
    expect(resumed, resumed.log).toMatchObject({ status: 'succeeded', ticketId: id });
    expect(resumed.requests[0].toolResults.length).toBeGreaterThan(0);
  });

  test.each([
    ['server-error', /could not call its model \(500\)/, []],
    ['rate-limit', /could not call its model \(429\)/, []],
    ['bad-key', /could not call its model \(401\)/, ['retry']],
  ] as const)(
    'a provider with a %s fails the run in few tries, and the ticket waits',
    async (fault, why, asked) => {
      const { company, agent, run, newTicket } = await hireCoder(vigil, subject);
      const { id, assign } = await newTicket('Mend the kettle');
      const ended = await run(assign, { fault });
      expect(ended, ended.log).toMatchObject({ status: 'failed', summary: expect.stringMatching(why) });
      expect(ended.requests.length).toBeOneOf([1, 2, 3]);
      expect(await company.get(`/tickets/${id}`)).toMatchObject({ status: 'todo', assigneeId: agent.id });
      expect((await company.list('/approvals')).map(({ kind }) => kind)).toEqual(asked);
      expect((await booked(vigil, company)).micros).toBe(0n);
    },
  );
}
