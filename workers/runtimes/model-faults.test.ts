import { describe, expect, test } from 'vitest';
import { finishedRun, newCompany, query, runsOf, waitingWakes } from '#core/company.fixtures.ts';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange } from '#core/actions/change.ts';
import { expireApprovals } from '#core/approvals/requests.ts';
import { startRun } from '#core/runs/lifecycle.ts';
import { beat } from '#core/wakes/beat.ts';
import { wake } from '#core/wakes/wake.ts';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { inSteps, type Fault } from '#testing/model-provider.ts';
import { scriptedAgent, skipBackoff, worksItsTicket } from './model.fixtures.ts';

const vigil = useInstance();

/** An agent with a ticket, after its first run met the fault. */
async function afterFault(fault: Fault, fields: object = {}) {
  const company = await newCompany(vigil);
  const { agent, provider } = await scriptedAgent(company, inSteps({ fault }), fields);
  const ticket = await company.post('/tickets', { title: 'Count', assigneeId: agent.id });
  const job = { companyId: company.companyId, agentId: agent.id };
  return { company, agent, provider, ticket, job, run: await finishedRun(company, agent) };
}

const runAfter = (company: Api, run: { id: string; agentId: string }) =>
  finishedRun(company, { id: run.agentId }, ({ id }) => id > run.id);

const pauseOf = async (agent: { id: string }) =>
  (
    await query(
      vigil,
      `select max(extract(epoch from not_before - created_at))::int as seconds from wakes where agent_id = '${agent.id}'`,
    )
  )[0].seconds;

const signal = (company: Api, agent: { id: string }) =>
  makeChange(vigil.instance.core, company.companyId, systemActor('Desk'), (change) =>
    wake(change, { id: agent.id }, [{ reason: 'signal', cause: 'signal:1' }]),
  );

test.each([
  [
    'rate-limit',
    3,
    /^The provider mock-\w+ is limiting the rate of calls \(429\), in 3 tries: The rate limit/,
  ],
  [
    'server-error',
    3,
    /^The provider mock-\w+ failed \(500\), in 3 tries: The provider had an internal error/,
  ],
  ['malformed-tool-call', 2, /^The model sent a malformed call to \w+, and did not mend it\.$/],
  ['hang', 1, /^The provider mock-\w+ did not answer before the run's deadline\.$/],
] as const)(
  'after a %s the run fails with the reason, and a later run does its ticket',
  async (fault, calls, reason) => {
    const { company, agent, provider, ticket, run } = await afterFault(
      fault,
      fault === 'hang' ? { timeoutSeconds: 4 } : {},
    );
    expect(run).toMatchObject({ status: 'failed', summary: expect.stringMatching(reason) });
    expect(provider.requests).toHaveLength(calls);

    provider.script(worksItsTicket);
    await company.patch(`/agents/${agent.id}`, { timeoutSeconds: 600 });
    await skipBackoff(vigil, agent);
    expect(await runAfter(company, run)).toMatchObject({
      status: 'succeeded',
      wakes: [{ reason: 'retry', cause: `run:${run.id}` }, ...run.wakes],
    });
    expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
    expect(await company.list('/approvals')).toEqual([]);
  },
);

test('a lasting fault is tried three more times, ever later, and then waits for the board', async () => {
  const { company, agent, provider, ticket, job, run: first } = await afterFault('rate-limit');
  const pauses = [];
  let run = first;
  for (let retry = 0; retry < 3; retry++) {
    pauses.push(await pauseOf(agent));
    expect(await company.list('/approvals')).toEqual([]);
    await skipBackoff(vigil, agent);
    run = await runAfter(company, run);
  }
  expect(pauses).toEqual([15, 60, 300]);
  const [request] = await company.list('/approvals');
  expect(request).toMatchObject({
    kind: 'retry',
    terms: { agentId: agent.id, runId: run.id, ticketId: ticket.id, failure: run.summary },
  });

  await skipBackoff(vigil, agent);
  await beat(vigil.instance.core, job, 'Pulse');
  expect(await startRun(vigil.instance.core, job, 'other')).toBeUndefined();
  expect(await runsOf(company, agent)).toHaveLength(4);
  expect(await waitingWakes(vigil, agent.id)).toEqual(['retry', 'assigned']);

  provider.script(worksItsTicket);
  await company.post(`/approvals/${request.id}/approve`);
  expect((await runAfter(company, run)).status).toBe('succeeded');
  expect((await company.get(`/tickets/${ticket.id}`)).status).toBe('done');
});

test('during the pause other wakes wait, and a person does not', async () => {
  const { company, agent, provider, job, run } = await afterFault('rate-limit');
  await signal(company, agent);
  expect(await startRun(vigil.instance.core, job, 'other')).toBeUndefined();
  expect(await waitingWakes(vigil, agent.id)).toEqual(['retry', 'assigned', 'signal']);

  provider.script(worksItsTicket);
  await company.post(`/agents/${agent.id}/wake`);
  const { wakes } = await runAfter(company, run);
  expect(wakes.map(({ reason }: any) => reason)).toEqual(['retry', 'assigned', 'signal', 'manual']);
});

describe('a refused key reaches the board at once', () => {
  test('and a run that succeeds for another reason withdraws the request', async () => {
    const { company, agent, provider, run } = await afterFault('bad-key');
    expect(run.summary).toMatch(/refused the key \(401\)/);
    expect(provider.requests).toHaveLength(1);
    provider.script(worksItsTicket);
    await signal(company, agent);
    await skipBackoff(vigil, agent);
    expect((await runAfter(company, run)).status).toBe('succeeded');
    expect(await company.list('/approvals')).toMatchObject([{ kind: 'retry', status: 'voided' }]);
  });

  test('and rejecting pauses the agent, which takes up its ticket when it is resumed', async () => {
    const { company, agent, provider, ticket, run } = await afterFault('bad-key');
    const [request] = await company.list('/approvals');
    await company.post(`/approvals/${request.id}/reject`, { reason: 'No key until Monday.' });
    expect((await company.get(`/agents/${agent.id}`)).status).toBe('paused');
    provider.script(worksItsTicket);
    await company.post(`/agents/${agent.id}/resume`);
    expect(await runAfter(company, run)).toMatchObject({ status: 'succeeded', ticketId: ticket.id });
  });

  test('and is put again if nobody answers', async () => {
    const { company, agent, run } = await afterFault('bad-key');
    await query(
      vigil,
      `update approvals set expires_at = now() - interval '1 s' where subject_id = '${agent.id}'`,
    );
    await expireApprovals(vigil.instance.core);
    await company.find('/approvals', ({ status }) => status === 'expired');
    await skipBackoff(vigil, agent);
    await runAfter(company, run);
    expect(await company.list('/approvals')).toMatchObject([{ status: 'pending' }, { status: 'expired' }]);
  });
});
