import { expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { hire, newCompany, refusal, runningAgent, times } from '../company.fixtures.ts';
import { DAILY_REVISIONS_MAX } from './document-actions.ts';

const vigil = useInstance();

const rewrite = (caller: Api, id: string, text: string, fields = {}) =>
  caller.send('PUT', `/agents/${id}/job-description`, { text, reason: 'Clearer.', ...fields });
const revise = (caller: Api, text: string) =>
  caller.send('PUT', '/strategy-document', { text, reason: 'We learned more.' });

test('every way of changing a job description makes a version, with who and why', async () => {
  const company = await newCompany(vigil);
  const lead = await runningAgent(vigil, company, { name: 'Lead' });
  const middle = await hire(company, { reportsTo: lead.agentId });
  const { id } = await hire(company, { reportsTo: middle.id, jobDescription: 'First.' });
  await company.patch(`/agents/${id}`, { jobDescription: 'Second.' });
  await company.patch(`/agents/${id}`, { jobDescription: 'Second.', name: 'Renamed' });
  expect((await rewrite(lead.api, id, 'Third.')).body).toEqual({ version: 3 });
  await rewrite(company, id, 'First.', { reason: 'Restored version 1.', replaces: 3 });

  expect((await company.get(`/agents/${id}`)).jobDescription).toBe('First.');
  expect(await company.list(`/agents/${id}/job-description/versions`)).toMatchObject([
    { version: 4, text: 'First.', reason: 'Restored version 1.', author: { kind: 'person' } },
    { version: 3, text: 'Third.', reason: 'Clearer.', author: { kind: 'agent', name: 'Lead' } },
    { version: 2, text: 'Second.' },
    { version: 1, text: 'First.' },
  ]);
  const other = await newCompany(vigil);
  expect(await other.send('GET', `/agents/${id}/job-description/versions`)).toEqual(refusal(404));
});

test("a manager cannot rewrite its own job, its manager's or a peer's", async () => {
  const company = await newCompany(vigil);
  const boss = await hire(company);
  const lead = await runningAgent(vigil, company, { reportsTo: boss.id });
  await hire(company, { reportsTo: lead.agentId });
  for (const id of [lead.agentId, boss.id, (await hire(company, { reportsTo: boss.id })).id]) {
    expect(await rewrite(lead.api, id, 'Obey me.')).toEqual(refusal(403, 'does not report to you'));
  }
  expect(await revise(lead.api, 'Obey me.')).toEqual(refusal(403, 'goals.write'));
});

test('of two edits of one version, the second is refused', async () => {
  const company = await newCompany(vigil);
  const { id } = await hire(company, { jobDescription: 'First.' });
  const replies = await times(2, (index) => rewrite(company, id, `Edit ${index}.`, { replaces: 1 }));
  expect(replies).toContainEqual({ status: 200, body: { version: 2 } });
  expect(replies).toContainEqual(refusal(409, 'now at version 2'));
});

test('the CEO revises the strategy document, within bounds, and every version is kept', async () => {
  const company = await newCompany(vigil, { strategy: 'Founding.' });
  const ceo = await runningAgent(vigil, company, { role: 'ceo' });
  expect(await revise(ceo.api, 'Founding.')).toEqual(refusal(400, 'says already'));
  expect(await revise(ceo.api, ' ')).toEqual(refusal(400, 'blank'));
  expect(await revise(ceo.api, 'x'.repeat(11_001))).toEqual(refusal(400, 'at most 11000'));
  const replies = await times(DAILY_REVISIONS_MAX + 1, (index) => revise(ceo.api, `Plan ${index}.`));
  expect(replies.filter(({ status }) => status !== 200)).toEqual([refusal(429, 'in 24 hours')]);

  await company.patch('', { strategy: 'x'.repeat(11_001) });
  expect(await revise(ceo.api, 'Short.')).toEqual(refusal(409, 'Only a person'));
  const versions = await company.list('/strategy-document/versions');
  expect(versions).toHaveLength(DAILY_REVISIONS_MAX + 2);
  expect(versions.at(-1)).toMatchObject({ version: 1, text: 'Founding.' });
  expect(versions[0].text).toBe((await company.get('')).strategy);
});
