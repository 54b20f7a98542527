import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { auditOf, finishedRun, hire, logOf, newCompany, newPerson, refusal } from '#core/company.fixtures.ts';
import { runOnce, shell, workspaceOf } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const vigil = useInstance();

/** What the program itself printed, without Vigil's word on confinement. */
async function printedBy(company: Api, run: { id: string }): Promise<string[]> {
  return (await logOf(company, run)).filter(({ stream }) => stream === 'out').map(({ text }) => text);
}

test("the manual's example agent does its ticket through the API", async () => {
  const manual = readFileSync(path.join(packageRoot, 'docs/workspaces.md'), 'utf8');
  const file = path.join(temporaryFolder(), 'word-counter.mjs');
  writeFileSync(file, /```js\n(.*?)```/s.exec(manual)![1]!);
  const body = /```json\n(\{\n {2}"name": "Word counter".*?)```/s.exec(manual)![1]!;
  const company = await newCompany(vigil);
  const agent = await company.post('/agents', JSON.parse(body.replace('/srv/agents/word-counter.mjs', file)));
  const { id } = await company.post('/tickets', {
    title: 'Count',
    body: 'one two three',
    assigneeId: agent.id,
  });

  expect(await finishedRun(company, agent)).toMatchObject({
    status: 'succeeded',
    summary: 'Tickets closed: 1',
  });
  expect((await company.get(`/tickets/${id}`)).status).toBe('done');
  expect(await company.list(`/tickets/${id}/comments`)).toMatchObject([
    { body: '3 words.', author: { id: agent.id } },
  ]);
  expect((await company.get(`/agents/${agent.id}`)).spent).toBe('0.01');
});

test("the environment holds nothing of the server's, and the log does not give the token away", async () => {
  vi.stubEnv('VIGIL_SECRET_KEY', 'made-up');
  const company = await newCompany(vigil);
  const run = await runOnce(company, { runtime: { kind: 'process', command: 'env' } });
  const { SHLVL: _setByShell, ...env } = Object.fromEntries(
    (await printedBy(company, run)).map((line) => line.split('=')),
  );
  const workspace = expect.stringContaining(`workspaces/${company.companyId}/${run.agentId}`);
  expect(env).toEqual({
    HOME: workspace,
    PWD: workspace,
    PATH: `${path.dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    LANG: 'C.UTF-8',
    VIGIL_URL: vigil.instance.url,
    VIGIL_TOKEN: '[VIGIL_TOKEN]',
    VIGIL_COMPANY_ID: company.companyId,
    VIGIL_AGENT_ID: run.agentId,
    VIGIL_RUN_ID: run.id,
    VIGIL_BRIEFING: expect.stringContaining(`${run.agentId}/.vigil/briefing.md`),
  });
});

test.for([
  [shell('echo first; echo last; echo'), 'succeeded', 'last'],
  [shell('echo "$VIGIL_TOKEN"'), 'succeeded', '[VIGIL_TOKEN]'],
  [shell('echo No ledger >&2; exit 3'), 'failed', 'The command exited with code 3. No ledger'],
  [{ kind: 'process', command: 'no-such-program' }, 'failed', expect.stringContaining('was not found')],
])('the run of %j is summed up', async ([runtime, status, summary]) => {
  expect(await runOnce(await newCompany(vigil), { runtime })).toMatchObject({ status, summary });
});

test('only the operator may set a command, and another owner may change the rest', async () => {
  const company = await newCompany(vigil);
  const { api } = await newPerson(vigil, company, 'owner');
  const { id, runtime } = await hire(company);
  const refused = refusal(403, 'runtime: ');
  expect(await api.send('POST', '/agents', { name: 'A', role: 'clerk', runtime })).toEqual(refused);
  expect(await api.send('PATCH', `/agents/${id}`, { runtime: shell('false') })).toEqual(refused);
  expect(await api.patch(`/agents/${id}`, { runtime, title: 'Senior' })).toMatchObject({
    runtime,
    title: 'Senior',
  });
});

describe('the log', () => {
  test('keeps odd bytes and a long line, and its hash is in the audit trail', async () => {
    const company = await newCompany(vigil);
    const run = await runOnce(company, { runtime: shell(`printf 'a\\0b\\377\\r\\n\\n%020000d\\nend' 0`) });
    const [odd, blank, ...rest] = await printedBy(company, run);
    expect([odd, blank]).toEqual(['a\uFFFDb\uFFFD', '']);
    expect(rest.join('')).toBe(`${'0'.repeat(20_000)}end`);
    expect(Math.max(...rest.map((line) => line.length))).toBe(8_000);

    const transcript = (await logOf(company, run)).map(({ stream, text }) => `${stream} ${text}\n`).join('');
    const logHash = createHash('sha256').update(transcript).digest('hex');
    expect(await auditOf(company, 'runs.finish')).toMatchObject([{ data: { logHash } }]);
  });

  test.for([
    ['5,000 lines', 'seq 100000', (lines: string[]) => lines.length === 5_001],
    [
      'a million characters',
      "head -c 3000000 /dev/zero | tr '\\0' x; echo",
      (lines: string[]) => Math.abs(lines.join('').length - 1_004_000) < 4_100,
    ],
  ] as const)('stops at %s and says so, while the run goes on', async ([, script, isAtLimit]) => {
    const company = await newCompany(vigil);
    const run = await runOnce(company, { runtime: shell(`${script}; echo Finished`) });
    const lines = (await logOf(company, run)).map(({ text }) => text);
    expect(isAtLimit(lines)).toBe(true);
    expect(lines.at(-1)).toBe('The log is full, so the rest is not kept.');
    expect(run).toMatchObject({ status: 'succeeded', summary: 'Finished' });
  });
});

describeNeeding(['bubblewrap'], 'where code can be confined', () => {
  test("an agent keeps its workspace, and sees neither the key nor another's workspace", async () => {
    const company = await newCompany(vigil);
    const neighbour = await runOnce(company, { runtime: shell('echo private > notes') });
    const notes = path.join(workspaceOf(vigil, company, { id: neighbour.agentId }), 'notes');
    const key = path.join(vigil.dataDir, 'secret-key');
    expect([notes, key].map((file) => readFileSync(file, 'utf8').length > 0)).toEqual([true, true]);

    const args = [
      '-c',
      'for file; do test -e "$file" && echo "$file"; done; echo own > own',
      'sh',
      notes,
      key,
      'own',
    ];
    const first = await runOnce(company, { runtime: { kind: 'process', command: 'sh', args } });
    await company.post(`/agents/${first.agentId}/wake`);
    const second = await finishedRun(company, { id: first.agentId }, ({ id }) => id !== first.id);
    expect([await logOf(company, first), await logOf(company, second)]).toMatchObject([
      [],
      [{ text: 'own' }],
    ]);
    expect(await vigil.api.get('/machine')).toEqual({
      confinement: { available: true, reason: null },
      localCodeBar: null,
      publicUrl: null,
    });
  });
});
