import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  finishedRun,
  hire,
  logOf,
  newCompany,
  newPerson,
  refusal,
  runningAgent,
} from '#core/company.fixtures.ts';
import { runOnce, shell, workspaceOf } from '#core/company.fixtures.ts';
import { addProvider, PROVIDER_KEY } from '#core/meter/meter.fixtures.ts';
import { giveSkill } from '#core/skills/skills.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { startModelProvider } from '#testing/model-provider.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const vigil = useInstance();
const node = (script: string) => ({ kind: 'process', command: 'node', args: ['-e', script] });

test('a program finds its briefing and skills in files, and a link in its home does not divert them', async () => {
  const company = await newCompany(vigil, { mission: 'Count every swallow.' });
  const runtime = shell('cat "$VIGIL_BRIEFING"; tail -n 1 "$VIGIL_SKILLS/birding/SKILL.md"');
  const agent = await hire(company, { runtime, jobDescription: 'Watch the barn.' });
  await giveSkill(company, agent, 'birding', 'Look up.');
  const [home, outside] = [workspaceOf(vigil, company, agent), temporaryFolder()];
  mkdirSync(home, { recursive: true });
  symlinkSync(outside, path.join(home, '.vigil'));
  await company.post('/tickets', { title: 'The east eaves', assigneeId: agent.id });

  const run = await finishedRun(company, agent);
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Look up.' });
  const printed = (await logOf(company, run)).map(({ text }) => text).join('\n');
  for (const words of ['Count every swallow.', 'Watch the barn.', 'The east eaves', "this ticket's own"])
    expect(printed).toContain(words);
  expect(readdirSync(outside)).toEqual([]);
});

test("a program with a model calls it through the gateway, and never sees the provider's key", async () => {
  const company = await newCompany(vigil);
  const provider = await startModelProvider({ script: () => 'Swallows' });
  onTestFinished(() => provider.close());
  await addProvider(company, provider.url);
  const script = `const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, VIGIL_MODEL } = process.env;
    console.log(JSON.stringify(process.env));
    fetch(ANTHROPIC_BASE_URL + '/v1/messages', {
      method: 'POST',
      headers: { 'x-api-key': ANTHROPIC_API_KEY, 'content-type': 'application/json' },
      body: JSON.stringify({ model: VIGIL_MODEL, max_tokens: 50, messages: [{ role: 'user', content: 'Hi' }] }),
    }).then((reply) => reply.json()).then(({ content }) => console.log(content[0].text));`;
  const run = await runOnce(company, {
    runtime: { ...node(script), provider: 'mock', model: 'claude-sonnet-4-5' },
  });
  expect(run).toMatchObject({ status: 'succeeded', summary: 'Swallows' });
  expect(JSON.stringify(await logOf(company, run))).not.toContain(PROVIDER_KEY);
  expect(Number((await company.get(`/agents/${run.agentId}`)).spent)).toBe(
    Number(provider.tally().micros) / 1e6,
  );
});

test('a request for the network lapses when the program changes, and is only for agents', async () => {
  const company = await newCompany(vigil);
  const { api, agentId } = await runningAgent(vigil, company);
  const body = { rationale: 'To read the tides.' };
  expect(await company.send('POST', '/network-requests', body)).toEqual(refusal(403, 'only an agent'));
  const { id } = await api.post('/network-requests', body);
  expect(await api.send('POST', '/network-requests', body)).toEqual(refusal(409, 'already waiting'));
  expect(await api.send('POST', `/approvals/${id}/approve`)).toEqual(refusal(403));
  await company.patch(`/agents/${agentId}`, { runtime: shell('true') });
  expect(await company.send('POST', `/approvals/${id}/approve`)).toEqual(refusal(409, 'no longer runs'));
  expect((await company.get(`/agents/${agentId}`)).runtime).toEqual(shell('true'));
});

describeNeeding(['bubblewrap'], 'where code can be confined', () => {
  test('a program has the network only while the operator grants it, and stays confined with it', async () => {
    const server = createServer((_request, response) => response.end('reached'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const runtime = node(`const { VIGIL_URL, VIGIL_COMPANY_ID, VIGIL_TOKEN } = process.env;
      const ask = () => fetch(VIGIL_URL + '/api/v1/companies/' + VIGIL_COMPANY_ID + '/network-requests', {
        method: 'POST',
        headers: { authorization: 'Bearer ' + VIGIL_TOKEN, 'content-type': 'application/json' },
        body: '{"rationale": "To read the tides."}',
      }).then(({ status }) => status);
      fetch('http://127.0.0.1:${(server.address() as AddressInfo).port}')
        .then((reply) => reply.text(), () => 'cut off')
        .then(async (word) => console.log(word, String(await ask()), String(fs.existsSync('${vigil.dataDir}/secret-key'))));`);
    const company = await newCompany(vigil);
    const first = await runOnce(company, { runtime });
    expect(first.summary).toBe('cut off 201 false');

    const agent = { id: first.agentId };
    const [request] = await company.list('/approvals');
    expect(request).toMatchObject({ kind: 'network', subjectId: agent.id, terms: { runtime } });
    const owner = (await newPerson(vigil, company, 'owner')).api;
    expect(await owner.send('POST', `/approvals/${request.id}/approve`)).toEqual(refusal(403, 'operator'));
    await company.post(`/approvals/${request.id}/approve`);
    const second = await finishedRun(company, agent, ({ id }) => id > first.id);
    expect(second.summary).toBe('reached 409 false');

    await owner.patch(`/agents/${agent.id}`, { runtime });
    await company.post(`/agents/${agent.id}/wake`);
    expect((await finishedRun(company, agent, ({ id }) => id > second.id)).summary).toMatch(/^cut off/);
  });

  test('a program from npm sees the packages installed with it, and nothing beside them', async () => {
    const folder = temporaryFolder();
    for (const [name, code] of [
      ['node_modules/tool', `console.log(require('helper'), require('fs').readdirSync('${folder}').join())`],
      ['node_modules/helper', `module.exports = 'helped'`],
      ['private', ''],
    ] as const) {
      mkdirSync(path.join(folder, name), { recursive: true });
      writeFileSync(path.join(folder, name, 'index.js'), code);
    }
    const runtime = { kind: 'process', command: 'node', args: [`${folder}/node_modules/tool/index.js`] };
    expect((await runOnce(await newCompany(vigil), { runtime })).summary).toBe('helped node_modules');
  });
});
