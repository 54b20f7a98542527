import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { auditOf, blockedQueries, finishedRun, hire, hirePuppet, holdLocks } from '../company.fixtures.ts';
import {
  newCompany,
  nextRun,
  refusal,
  runningAgent,
  runsOf,
  times,
  waitingWakes,
} from '../company.fixtures.ts';
import { WAKE_DEPTH_MAX } from '../wakes/wake.ts';

const vigil = useInstance();

describe('checkout', () => {
  test('of twelve running agents that try at once, one gets each ticket, until its run ends', async () => {
    const company = await newCompany(vigil);
    const agents = await times(12, () => runningAgent(vigil, company));
    const winners = await times(3, async () => {
      const { id } = await company.post('/tickets', { title: 'Open to all' });
      const replies = await Promise.all(agents.map(({ api }) => api.send('POST', `/tickets/${id}/checkout`)));
      expect(replies.filter(({ status }) => status === 409)).toHaveLength(11);
      return { id, agent: agents[replies.findIndex(({ status }) => status === 200)]! };
    });
    const { id, agent } = winners[0]!;
    const held = { status: 'in_progress', assigneeId: agent.agentId, checkoutRunId: agent.runId };
    expect(await company.get(`/tickets/${id}`)).toMatchObject(held);

    await agent.finish();
    expect(await company.get(`/tickets/${id}`)).toMatchObject({ ...held, checkoutRunId: null });
    const [release] = await company.list(`/audit?subject=ticket:${id}`);
    expect(release).toMatchObject({ action: 'tickets.release', cause: `run:${agent.runId}` });
  });

  test('that is under way as its run ends is not left behind', async () => {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const { id } = await company.post('/tickets', { title: 'Late' });
    const lock = await holdLocks(vigil, `select from tickets where id = '${id}' for update`);
    const checkout = agent.api.post(`/tickets/${id}/checkout`);
    await expect.poll(() => blockedQueries(vigil)).toBe(1);
    let ended = false;
    const ending = agent.finish().then(() => (ended = true));
    await expect.poll(async () => ended || (await blockedQueries(vigil)) === 2).toBe(true);
    await lock.release();
    await Promise.all([checkout, ending]);
    expect((await company.get(`/tickets/${id}`)).checkoutRunId).toBeNull();
  });

  test('keeps other agents from changing the ticket, and ends when a person closes it', async () => {
    const company = await newCompany(vigil);
    const [author, worker, stranger] = await times(3, () => runningAgent(vigil, company));
    const path = `/tickets/${(await author!.api.post('/tickets', { title: 'A' })).id}`;
    await author!.api.patch(path, { title: 'B' });
    expect(await stranger!.api.send('PATCH', path, { title: 'C' })).toEqual(refusal(403));
    await worker!.api.post(`${path}/checkout`);
    expect(await author!.api.send('PATCH', path, { title: 'C' })).toEqual(refusal(403));
    expect(await company.patch(path, { status: 'cancelled' })).toMatchObject({
      title: 'B',
      checkoutRunId: null,
    });
    expect(await worker!.api.send('POST', `${path}/checkout`)).toEqual(refusal(409, 'cancelled'));
  });
});

describe('the line up to the mission', () => {
  test('runs through parent tickets and their goals', async () => {
    const company = await newCompany(vigil, { mission: 'Keep honest books' });
    const year = await company.post('/goals', { title: 'Close the year' });
    const month = await company.post('/goals', { title: 'Close March', parentId: year.id });
    const parent = await company.post('/tickets', { title: 'Reconcile', goalId: month.id });
    const child = await company.post('/tickets', { title: 'Bank A', parentId: parent.id });
    expect((await company.get(`/tickets/${child.id}`)).lineage).toEqual([
      { kind: 'ticket', id: parent.id, title: 'Reconcile' },
      { kind: 'goal', id: month.id, title: 'Close March' },
      { kind: 'goal', id: year.id, title: 'Close the year' },
      { kind: 'mission', id: company.companyId, title: 'Keep honest books' },
    ]);
    expect(await company.list(`/tickets?parentId=${parent.id}`)).toEqual([child]);
  });

  test.for(['/tickets', '/goals'])('%s nest ten deep and no more', async (path) => {
    const company = await newCompany(vigil);
    let parentId = null;
    for (let depth = 0; depth < 10; depth++)
      ({ id: parentId } = await company.post(path, { title: 'A', parentId }));
    expect(await company.send('POST', path, { title: 'A', parentId })).toEqual(
      refusal(400, /parentId: .* 10 deep/),
    );
  });

  test("a goal's target names a measure, and an edit keeps what it leaves out", async () => {
    const company = await newCompany(vigil);
    const target = { measure: 'return', bound: 'at-least', value: '0.05' };
    const { id } = await company.post('/goals', { title: 'Earn', target });
    const wrong = { target: { ...target, measure: 'luck' } };
    expect(await company.send('PATCH', `/goals/${id}`, wrong)).toEqual(refusal(400, 'target.measure'));
    expect(await company.patch(`/goals/${id}`, { status: 'achieved' })).toMatchObject({
      title: 'Earn',
      target,
    });
    expect(await company.patch(`/goals/${id}`, { target: null })).toMatchObject({
      status: 'achieved',
      target: null,
    });
  });
});

describe('wakes', () => {
  test("others' writes wake the assignee, and its own do not", async () => {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const { agentId: assigneeId } = agent;
    const parent = await agent.api.post('/tickets', { title: 'Mine', assigneeId });
    const path = `/tickets/${parent.id}`;
    const child = await agent.api.post('/tickets', { title: 'Part', parentId: parent.id });
    await agent.api.post(`${path}/comments`, { body: 'A note to myself' });
    await agent.api.patch(`/tickets/${child.id}`, { status: 'done' });
    await agent.api.patch(path, { status: 'blocked' });
    await agent.api.patch(path, { status: 'todo' });
    expect(await waitingWakes(vigil, assigneeId)).toEqual([]);

    await company.post(`${path}/comments`, { body: 'Any news?' });
    await company.patch(`/tickets/${child.id}`, { status: 'todo', assigneeId });
    await company.patch(`/tickets/${child.id}`, { status: 'done' });
    await company.patch(path, { status: 'done', title: 'Closed' });
    await company.post(`${path}/comments`, { body: 'On a closed ticket' });
    await company.patch(path, { status: 'in_progress' });
    expect(await waitingWakes(vigil, assigneeId)).toEqual([
      'comment',
      'assigned',
      'sub-ticket-closed',
      'reopened',
    ]);
    expect((await company.list(`${path}/comments`)).map(({ author }) => author.kind)).toEqual([
      'person',
      'person',
      'agent',
    ]);
  });

  test('two agents that answer each other stop, and a person can start them again', async () => {
    const company = await newCompany(vigil);
    const agents = await times(2, () => hirePuppet(company));
    const tickets = [];
    for (const agent of agents) {
      tickets.push(await company.post('/tickets', { title: 'Yours', assigneeId: agent.id }));
      await (await nextRun(vigil, company, agent)).finish();
    }
    await company.post(`/tickets/${tickets[0].id}/comments`, { body: 'Talk it over' });
    for (let turn = 0; turn <= WAKE_DEPTH_MAX; turn++) {
      const run = await nextRun(vigil, company, agents[turn % 2]);
      expect(await auditOf(company, 'wakes.drop')).toEqual([]);
      await run.api.post(`/tickets/${tickets[1 - (turn % 2)].id}/comments`, { body: 'What do you think?' });
      await run.finish();
    }
    expect(await auditOf(company, 'wakes.drop')).toMatchObject([{ subject: `agent:${agents[1].id}` }]);
    expect(await waitingWakes(vigil, agents[1].id)).toEqual([]);
    expect(await company.list('/runs')).toHaveLength(11);

    await company.post(`/tickets/${tickets[1].id}/comments`, { body: 'Carry on' });
    await nextRun(vigil, company, agents[1]);
  });

  test('an agent that slept through an assignment wakes when it is resumed', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company);
    await company.post(`/agents/${agent.id}/pause`);
    const { id } = await company.post('/tickets', { title: 'While asleep', assigneeId: agent.id });
    expect([await waitingWakes(vigil, agent.id), await runsOf(company, agent)]).toEqual([[], []]);
    await company.post(`/agents/${agent.id}/resume`);
    expect((await finishedRun(company, agent)).wakes).toEqual([{ reason: 'resumed', cause: `ticket:${id}` }]);
  });

  test.for([
    ['assignment', 'resume'],
    ['resume', 'assignment'],
  ] as const)('no wake is lost when the %s is still committing as the %s starts', async (order) => {
    const company = await newCompany(vigil);
    const agent = await hire(company);
    await company.post(`/agents/${agent.id}/pause`);
    const steps = {
      assignment: () => company.post('/tickets', { title: 'Just then', assigneeId: agent.id }),
      resume: () => company.post(`/agents/${agent.id}/resume`),
    };
    const lock = await holdLocks(
      vigil,
      `select from audit_heads where chain_id = '${company.companyId}' for update`,
    );
    const started = [];
    for (const step of order) {
      started.push(steps[step]());
      await expect.poll(() => blockedQueries(vigil)).toBe(started.length);
    }
    await lock.release();
    await Promise.all(started);
    expect((await finishedRun(company, agent)).status).toBe('succeeded');
  });
});

test('a busy company, with everything happening at once, meets no deadlock and loses no wake', async () => {
  const company = await newCompany(vigil);
  const agents = await times(4, () => hire(company));
  const tickets = await times(4, () => company.post('/tickets', { title: 'Parent' }));
  for (const { id: parentId } of tickets.slice())
    tickets.push(await company.post('/tickets', { title: 'Child', parentId }));
  const step = fc.record({
    kind: fc.nat(7),
    agent: fc.constantFrom(...agents),
    ticket: fc.constantFrom(...tickets),
  });
  const steps = await fc.sample(step, { seed: 1, numRuns: 150, unbiased: true });
  const replies = await Promise.all(
    steps.map(({ kind, agent, ticket }, index) => {
      const requests: [string, string, object?][] = [
        ['POST', `/agents/${agent.id}/pause`],
        ['POST', `/agents/${agent.id}/resume`],
        ['POST', '/costs', { clientId: `${index}`, agentId: agent.id, amount: '1' }],
        ['PATCH', '', { monthlyBudget: '1' }],
        ['PATCH', '', { monthlyBudget: null }],
        ['PATCH', `/tickets/${ticket.id}`, { assigneeId: agent.id, status: 'todo' }],
        ['PATCH', `/tickets/${ticket.id}`, { assigneeId: agent.id, status: 'done' }],
        ['POST', `/tickets/${ticket.id}/comments`, { body: 'Hello' }],
      ];
      return company.send(...requests[kind]!);
    }),
  );
  expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
  for (const { id } of agents) await expect.poll(() => waitingWakes(vigil, id)).toEqual([]);
  expect((await company.get('/audit/verification')).whole).toBe(true);
});
