import { expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { hire, newCompany, newPerson, query, refusal, runningAgent, times } from '../company.fixtures.ts';

const vigil = useInstance();

/** A past that a test cannot wait for: `perDay` runs on each of the days before today. */
const pastRuns = (agent: { id: string }, status: string, days: number, perDay = 1) =>
  query(
    vigil,
    `insert into runs (id, company_id, agent_id, status, wakes, depth, worker_id, started_at, lease_until, deadline_at, finished_at)
    select gen_random_uuid(), company_id, id, '${status}', '[]', 0, 'past', now() - day * interval '24 hours', now(), now(), now()
    from agents, generate_series(1, ${days}) day, generate_series(1, ${perDay}) where id = '${agent.id}'`,
  );

const backdate = (successorId: string, days: number) =>
  query(
    vigil,
    `update document_versions set created_at = now() - interval '${days} days' where subject_id = '${successorId}';
    update successions set created_at = now() - interval '${days} days' where successor_id = '${successorId}'`,
  );

const review = (company: Api, agent: { id: string }) => company.post('/reviews', { agentId: agent.id });
const change = (agent: { id: string }) => ({
  agentId: agent.id,
  diagnosis: 'It fails.',
  jobDescription: 'Do not fail.',
});
const stepsOf = async (company: Api) => (await company.get('/review-steps')).items.map(({ step }) => step);

async function shadowed(successorsRuns?: string) {
  const company = await newCompany(vigil);
  const clerk = await hire(company);
  await pastRuns(clerk, 'failed', 15);
  const succession = await company.post('/successions', change(clerk));
  const { successorId } = succession;
  await backdate(successorId, 20);
  if (successorsRuns) await pastRuns({ id: successorId }, successorsRuns, 15);
  return { company, clerk, successorId, path: `/successions/${succession.id}` };
}

test('a review gives the figures of the records', async () => {
  const company = await newCompany(vigil);
  const goal = await company.post('/goals', { title: 'Ship' });
  await company.patch(`/goals/${(await company.post('/goals', { title: 'Draft', parentId: goal.id })).id}`, {
    status: 'achieved',
  });
  const clerk = await hire(company, { goalId: goal.id });
  await company.post(`/agents/${clerk.id}/pause`);
  for (const status of ['done', 'done', 'blocked', 'cancelled'])
    await company.patch(
      `/tickets/${(await company.post('/tickets', { title: 'A task', assigneeId: clerk.id })).id}`,
      { status },
    );
  await company.post('/costs', { clientId: 'one', agentId: clerk.id, amount: '3' });
  await pastRuns(clerk, 'succeeded', 12, 3);
  await pastRuns(clerk, 'timed_out', 12);
  await pastRuns(clerk, 'lost', 12, 20);

  const { verdict, findings } = await review(company, clerk);
  expect(verdict).toBe('no_case');
  expect(findings.map(({ measure, value }) => [measure, value])).toEqual([
    ['failed-runs', 0.25],
    ['tickets-done', 2],
    ['cost-per-ticket', 1.5],
    ['milestones', 1],
  ]);
  expect(await company.list(`/reviews?agentId=${clerk.id}`)).toHaveLength(1);
});

test('hundreds of failures in a short outage are no grounds for a successor', async () => {
  const company = await newCompany(vigil);
  const clerk = await hire(company);
  await pastRuns(clerk, 'failed', 2, 200);
  expect((await review(company, clerk)).verdict).toBe('too_early');
  expect(await company.send('POST', '/successions', change(clerk))).toEqual(
    refusal(409, '2 of the 10 days needed'),
  );
  expect(await company.list('/agents')).toHaveLength(1);
  expect(await stepsOf(company)).toEqual([]);
});

test('a successor must differ, and of several asked for at once one starts', async () => {
  const company = await newCompany(vigil);
  const clerk = await hire(company, { jobDescription: 'File things.' });
  await pastRuns(clerk, 'failed', 10);
  expect(await stepsOf(company)).toEqual(['review']);
  for (const [given, field] of [
    [{ jobDescription: ' File things. ' }, 'jobDescription'],
    [{ jobDescription: undefined }, 'jobDescription'],
    [{ parameters: { trend: { fast: 3 } } }, 'parameters'],
  ] as const)
    expect(await company.send('POST', '/successions', { ...change(clerk), ...given })).toEqual(
      refusal(400, field),
    );

  const replies = await times(5, () => company.send('POST', '/successions', change(clerk)));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([201, 409, 409, 409, 409]);
  expect(await company.list('/agents')).toMatchObject([
    { name: 'Clerk 2', standing: 'shadow' },
    { name: 'Clerk' },
  ]);
  expect(await stepsOf(company)).toEqual([]);
});

test('only an owner or a manager above an agent judges it, and only in its company', async () => {
  const { company, clerk, path } = await shadowed('succeeded');
  const outsider = await runningAgent(vigil, company, { role: 'ceo' });
  const viewer = await newPerson(vigil, company);
  const other = await newCompany(vigil);
  for (const [api, status] of [
    [outsider.api, 403],
    [viewer.api, 403],
    [other, 404],
  ] as const) {
    for (const [route, body] of [
      ['/reviews', { agentId: clerk.id }],
      ['/successions', change(clerk)],
      [`${path}/swap-request`, {}],
      [`${path}/end`, { reason: 'No.' }],
    ] as const)
      expect((await api.send('POST', route, body)).status, route).toBe(status);
  }
  expect((await outsider.api.send('POST', '/reviews', { agentId: outsider.agentId })).status).toBe(403);
  expect(await stepsOf(outsider.api)).toEqual([]);
  expect([await other.list('/reviews'), await other.list('/successions')]).toEqual([[], []]);
  await outsider.finish();
});

test('a successor that is no better cannot be put to the board, and its end falls due', async () => {
  const { company, clerk, successorId, path } = await shadowed('failed');
  expect(await company.send('POST', `${path}/swap-request`)).toEqual(
    refusal(409, 'do not show that Clerk 2 is better'),
  );
  expect(await stepsOf(company)).toEqual([]);
  await backdate(successorId, 91);
  expect(await stepsOf(company)).toEqual(['end']);
  expect(await company.post(`${path}/end`, { reason: 'No better.' })).toMatchObject({
    status: 'ended',
    comparison: null,
  });
  expect(await company.send('POST', `${path}/swap-request`)).toEqual(refusal(409, 'is over'));
  expect((await company.get(`/agents/${clerk.id}`)).status).toBe('active');
  expect(await stepsOf(company)).toEqual([]);
});

test('rewriting a successor spoils both its evidence and a request that waits', async () => {
  const { company, successorId, path } = await shadowed('succeeded');
  expect(await stepsOf(company)).toEqual(['swap']);
  const { approvalId } = await company.post(`${path}/swap-request`);
  expect(await company.send('POST', `${path}/swap-request`)).toEqual(refusal(409, 'already waiting'));
  await company.patch(`/agents/${successorId}`, { jobDescription: 'Something untried.' });
  expect(await company.send('POST', `/approvals/${approvalId}/approve`)).toEqual(refusal(409, 'has changed'));
  expect((await company.find('/successions')).comparison.verdict).toBe('too_early');
});

test.each([
  ['the board rejects the swap', ({ approvalId }) => `/approvals/${approvalId}/reject`, 'rejected'],
  ['the incumbent is fired', ({ incumbentId }) => `/agents/${incumbentId}/fire`, 'voided'],
  ['it is ended', ({ id }) => `/successions/${id}/end`, 'voided'],
])('a shadow is over when %s', async (_when, routeOf, status) => {
  const { company, successorId, path } = await shadowed('succeeded');
  const succession = await company.post(`${path}/swap-request`);
  await company.post(routeOf(succession), { reason: 'Not now.' });
  expect((await company.get(`/approvals/${succession.approvalId}`)).status).toBe(status);
  expect((await company.get(`/agents/${successorId}`)).status).toBe('fired');
  expect(await company.find('/successions')).toMatchObject({ status: 'ended', approvalId: null });
});
