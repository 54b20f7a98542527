import { expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { newCompany, newPerson, nextRun, query, refusal, runningAgent, times } from '../company.fixtures.ts';
import { waitingWakes } from '../company.fixtures.ts';
import { approve, expire, fire, reject } from '../governance/governance.fixtures.ts';
import { DAILY_REQUESTS_MAX, WAITING_REQUESTS_MAX } from './ask-board.ts';

const vigil = useInstance();

const ask = (agent: { api: Api }, question = 'May I publish?') =>
  agent.api.send('POST', '/requests/confirmation', { question, rationale: 'It is ready.' });

async function asking() {
  const company = await newCompany(vigil);
  const agent = await runningAgent(vigil, company);
  return { company, agent, id: agent.agentId, request: (await ask(agent)).body };
}

const briefingOf = async (run: { api: Api; runId: string }) =>
  JSON.stringify(await run.api.get(`/runs/${run.runId}/briefing`));

test('of many approvals at once one counts, and it wakes the asker', async () => {
  const { company, agent, id, request } = await asking();
  expect(await company.get(`/approvals/${request.id}`)).toMatchObject({
    kind: 'confirmation',
    summary: 'Confirm: May I publish?',
    rationale: 'It is ready.',
    requestedBy: { kind: 'agent', id },
  });
  const replies = await times(6, () => approve(company, request));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([
    200, 409, 409, 409, 409, 409,
  ]);
  expect(await waitingWakes(vigil, id)).toEqual(['approved']);

  await agent.finish();
  const next = await nextRun(vigil, company, { id });
  expect((await company.get(`/runs/${next.runId}`)).wakes).toEqual([
    { reason: 'approved', cause: `approval:${request.id}` },
  ]);
  expect(await briefingOf(next)).toMatch(/New: .*May I publish.*Approved by/);
});

test('a rejection needs a reason, wakes nobody, and reaches the next briefing', async () => {
  const { company, agent, id, request } = await asking();
  const blank = await company.send('POST', `/approvals/${request.id}/reject`, { reason: ' ' });
  expect(blank).toEqual(refusal(400, 'reason'));
  await reject(company, request, 'Wait for the lawyers.');
  expect(await waitingWakes(vigil, id)).toEqual([]);
  expect(await ask(agent)).toEqual(refusal(409, 'less than a day ago: Wait for the lawyers.'));

  await agent.finish();
  await company.post(`/agents/${id}/wake`);
  expect(await briefingOf(await nextRun(vigil, company, { id }))).toMatch(
    /New: .*May I publish.*Rejected by .*: Wait for the lawyers\./,
  );
});

test('a request expires, cannot then be approved, and wakes nobody', async () => {
  const { company, id, request } = await asking();
  await expire(vigil, company, request);
  expect(await approve(company, request)).toEqual(refusal(409, 'expired'));
  expect(await waitingWakes(vigil, id)).toEqual([]);
});

test('only an owner decides: not a caller with no token, the asker or a trader', async () => {
  const { company, agent, request } = await asking();
  const trader = await newPerson(vigil, company, 'trader');
  expect(await approve(company.withToken(undefined), request)).toEqual(refusal(401));
  expect(await approve(agent.api, request)).toEqual(refusal(403, 'Only a person'));
  expect(await approve(trader.api, request)).toEqual(refusal(403, 'needs owner access'));
  expect((await company.get(`/approvals/${request.id}`)).status).toBe('pending');
});

test('an asker that was paused when it was approved is woken as it resumes', async () => {
  const { company, id, request } = await asking();
  await company.post(`/agents/${id}/pause`);
  await approve(company, request);
  await company.post(`/agents/${id}/resume`);
  const next = await nextRun(vigil, company, { id });
  expect((await company.get(`/runs/${next.runId}`)).wakes).toMatchObject([{ reason: 'approved' }]);
});

test('an agent cannot repeat a waiting request, or pass its caps by asking all at once', async () => {
  const { company, agent, id } = await asking();
  expect(await ask(agent)).toEqual(refusal(409, 'already waiting'));
  const replies = await times(WAITING_REQUESTS_MAX + 2, (index) => ask(agent, `Question ${index}?`));
  expect(replies.filter(({ status }) => status === 429)).toHaveLength(3);
  expect(await company.list('/approvals')).toHaveLength(WAITING_REQUESTS_MAX);

  await query(
    vigil,
    `update approvals set status = 'expired' where asker_id = '${id}';
     insert into approvals (id, company_id, kind, subject_id, summary, terms, status, requested_by, expires_at, asker_id)
     select gen_random_uuid(), company_id, kind, subject_id, summary, terms, status, requested_by, expires_at, asker_id
     from approvals, generate_series(2, ${DAILY_REQUESTS_MAX / WAITING_REQUESTS_MAX}) where asker_id = '${id}'`,
  );
  expect(await ask(agent, 'One more?')).toEqual(refusal(429, 'in 24 hours'));
});

test('firing an agent withdraws its requests', async () => {
  const { company, id, request } = await asking();
  await fire(company, { id });
  expect(await approve(company, request)).toEqual(refusal(409, 'withdrawn. Clerk was fired.'));
});
