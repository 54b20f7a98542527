import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { auditOf, finishedRun, hire, hirePuppet, newCompany, nextRun, query } from '../company.fixtures.ts';
import { refusal, runningAgent, runsOf, shell, times, waitingWakes } from '../company.fixtures.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { WAKE_DEPTH_MAX } from '../wakes/wake.ts';
import { letAnHourPass, newTeam, ticketWhen } from './delegation.fixtures.ts';
import { handOverTickets } from './hand-over.ts';
import { ATTEMPTS_MAX } from './move.ts';
import { STREAK_MAX } from './productivity.ts';
import { remindOfStalledTickets } from './stalled.ts';

const vigil = useInstance();

describe('a manager', () => {
  test('assigns only down its own line, to a report that can take the work', async () => {
    const company = await newCompany(vigil);
    const { manager, reports } = await newTeam(vigil, company, 2);
    const grandchild = await hirePuppet(company, { reportsTo: reports[0].id });
    const builtIn = await hire(company, { role: 'ceo', runtime: undefined, reportsTo: manager.agentId });
    const [peer, foreign] = [await hire(company), await hire(await newCompany(vigil))];
    await company.post(`/agents/${reports[1].id}/pause`);
    const assign = (to: { id: string }, by = manager) =>
      by.api.send('POST', '/tickets', { title: 'Work', assigneeId: to.id });

    expect(await assign(peer)).toEqual(refusal(403, 'not in your line'));
    expect(await assign(foreign)).toEqual(refusal(400, 'assigneeId'));
    expect(await assign(builtIn)).toEqual(refusal(409, 'built-in code'));
    expect(await assign(reports[1])).toEqual(refusal(409, /is paused.*ask the board for a hire/));
    const replies = await times(6, () => assign(grandchild));
    expect(replies.filter(({ status }) => status !== 201)).toEqual(
      Array(5).fill(refusal(409, /is busy.*hire/)),
    );

    const worker = await nextRun(vigil, company, grandchild);
    const path = `/tickets/${replies.find(({ status }) => status === 201)!.body.id}`;
    expect(await assign({ id: manager.agentId }, worker)).toEqual(refusal(403));
    expect(await worker.api.send('PATCH', path, { assigneeId: peer.id })).toEqual(refusal(403));
    expect(await worker.api.send('PATCH', path, { assigneeId: null })).toEqual(refusal(403, 'may not drop'));
    await worker.api.patch(path, { status: 'done' });
    await assign(grandchild);
    expect(await manager.api.send('PATCH', path, { status: 'todo' })).toEqual(refusal(409, 'is busy'));
  });

  test('does not execute, by any route', async () => {
    const company = await newCompany(vigil);
    const { manager } = await newTeam(vigil, company);
    const { id } = await company.post('/tickets', { title: 'Write it', assigneeId: manager.agentId });
    const path = `/tickets/${id}`;
    const refused = refusal(403, 'A manager does not work on tickets');
    expect(await manager.api.send('POST', `${path}/checkout`)).toEqual(refused);
    for (const status of ['in_progress', 'done'])
      expect(await manager.api.send('PATCH', path, { status })).toEqual(refused);
    const sham = await manager.api.post('/tickets', { title: 'A sham', parentId: id });
    expect(await manager.api.send('PATCH', `/tickets/${sham.id}`, { status: 'done' })).toEqual(refused);
    await manager.api.patch(`/tickets/${sham.id}`, { status: 'cancelled' });
    expect(await manager.api.send('PATCH', path, { status: 'done' })).toEqual(refused);
    expect((await manager.api.patch(path, { status: 'done', needsReview: true })).status).toBe('in_review');
  });

  test('finishes the ticket that it had in flight when it got its first report', async () => {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const { id } = await company.post('/tickets', { title: 'Begun' });
    await agent.api.post(`/tickets/${id}/checkout`);
    await hire(company, { reportsTo: agent.agentId });
    expect((await agent.api.patch(`/tickets/${id}`, { status: 'done' })).status).toBe('done');
  });

  test('is woken by each sub-ticket, through more of them than a chain of wakes is long, and then closes the parent', async () => {
    const company = await newCompany(vigil);
    const team = await newTeam(vigil, company);
    let { manager } = team;
    const { agentId: managerId } = manager;
    const parent = await manager.api.post('/tickets', { title: 'Big', assigneeId: managerId });
    for (let part = 0; part <= WAKE_DEPTH_MAX / 2; part++) {
      const child = await manager.api.post('/tickets', {
        title: 'Part',
        parentId: parent.id,
        assigneeId: team.reports[0].id,
      });
      expect(await manager.api.send('PATCH', `/tickets/${parent.id}`, { status: 'done' })).toEqual(
        refusal(409, '1 still open'),
      );
      await manager.finish();
      const worker = await nextRun(vigil, company, team.reports[0]);
      await worker.api.patch(`/tickets/${child.id}`, { status: 'done' });
      await worker.finish();
      manager = await nextRun(vigil, company, { id: managerId });
      const run = await company.get(`/runs/${manager.runId}`);
      expect(run.ticketId).toBe(parent.id);
      expect(run.wakes).toContainEqual({ reason: 'sub-ticket-closed', cause: `ticket:${parent.id}` });
    }
    expect((await manager.api.patch(`/tickets/${parent.id}`, { status: 'done' })).status).toBe('done');
    expect(await auditOf(company, 'wakes.drop')).toEqual([]);
  });

  test('sleeps while its reports are busy, and hears when one is free or stuck', async () => {
    const company = await newCompany(vigil);
    const { manager, reports } = await newTeam(vigil, company);
    const boss = { id: manager.agentId };
    const first = await company.post('/tickets', { title: 'First', assigneeId: boss.id });
    const second = await company.post('/tickets', { title: 'Second', assigneeId: boss.id });
    await manager.finish();
    const delegating = await nextRun(vigil, company, boss);
    await delegating.api.patch(`/tickets/${first.id}`, { assigneeId: reports[0].id });
    await delegating.finish();
    expect([await waitingWakes(vigil, boss.id), (await runsOf(company, boss)).length]).toEqual([[], 2]);

    const worker = await nextRun(vigil, company, reports[0]);
    await worker.api.patch(`/tickets/${first.id}`, { status: 'done' });
    const freed = await nextRun(vigil, company, boss);
    expect((await company.get(`/runs/${freed.runId}`)).wakes).toEqual([
      { reason: 'report-idle', cause: `ticket:${second.id}` },
    ]);
    const child = await freed.api.post('/tickets', {
      title: 'Part',
      parentId: second.id,
      assigneeId: reports[0].id,
    });
    await worker.api.patch(`/tickets/${child.id}`, { status: 'blocked' });
    expect(await waitingWakes(vigil, boss.id)).toEqual(['sub-ticket-blocked']);
  });
});

describe('one ticket in flight', () => {
  test('holds against checkouts at once, a person, and the database itself', async () => {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const tickets = await times(6, () =>
      company.post('/tickets', { title: 'One of six', assigneeId: agent.agentId }),
    );
    const replies = await Promise.all(
      tickets.map(({ id }) => agent.api.send('POST', `/tickets/${id}/checkout`)),
    );
    const held = replies.find(({ status }) => status === 200)!.body;
    expect(replies.filter(({ status }) => status !== 200)).toEqual(Array(5).fill(refusal(409, held.id)));
    const other = tickets.find(({ id }) => id !== held.id);
    expect(await company.send('PATCH', `/tickets/${other.id}`, { status: 'in_progress' })).toEqual(
      refusal(409),
    );
    await expect(
      query(vigil, `update tickets set status = 'in_progress' where id = '${other.id}'`),
    ).rejects.toThrow('one_ticket_in_flight');

    const part = await agent.api.post('/tickets', { title: 'Part', parentId: held.id });
    await agent.api.post(`/tickets/${part.id}/checkout`);
    expect(await company.get(`/tickets/${held.id}`)).toMatchObject({ status: 'todo', checkoutRunId: null });
  });

  test('ten tickets for one agent are worked one after another, oldest first', async () => {
    const company = await newCompany(vigil);
    let run = await runningAgent(vigil, company);
    const agent = { id: run.agentId };
    const tickets = await times(10, () =>
      company.post('/tickets', { title: 'One of ten', assigneeId: agent.id }),
    );
    for (const id of tickets.map((ticket): string => ticket.id).toSorted()) {
      await run.finish();
      run = await nextRun(vigil, company, agent);
      expect((await company.get(`/runs/${run.runId}`)).ticketId).toBe(id);
      await run.api.post(`/tickets/${id}/checkout`);
      await run.api.patch(`/tickets/${id}`, { status: 'done' });
    }
    await run.finish();
    expect([await waitingWakes(vigil, agent.id), (await runsOf(company, agent)).length]).toEqual([[], 11]);
  });

  test.for(['true', 'false'])(
    'a program that only runs `%s` gets each ticket once, and no more',
    async (script) => {
      const company = await newCompany(vigil);
      const agent = await hire(company, { runtime: shell(script) });
      await company.post(`/agents/${agent.id}/pause`);
      const tickets = await times(3, () =>
        company.post('/tickets', { title: 'Ignored', assigneeId: agent.id }),
      );
      await company.post(`/agents/${agent.id}/resume`);
      for (const { id } of tickets) await finishedRun(company, agent, (run) => run.ticketId === id);
      expect([await waitingWakes(vigil, agent.id), (await runsOf(company, agent)).length]).toEqual([[], 3]);
    },
  );

  test('a ticket left unfinished is put to its agent again, then set aside for the next', async () => {
    const company = await newCompany(vigil);
    const agent = await hirePuppet(company);
    const stuck = await company.post('/tickets', { title: 'Stuck', assigneeId: agent.id });
    const first = await nextRun(vigil, company, agent);
    await first.api.post(`/tickets/${stuck.id}/checkout`);
    await first.api.post(`/tickets/${stuck.id}/comments`, { body: 'To myself' });
    await first.finish();
    const next = await company.post('/tickets', { title: 'Next', assigneeId: agent.id });
    await (await nextRun(vigil, company, agent)).finish();
    await remindOfStalledTickets(vigil.instance.core);
    expect([await waitingWakes(vigil, agent.id), (await runsOf(company, agent)).length]).toEqual([[], 2]);

    for (let attempt = 0; attempt <= ATTEMPTS_MAX; attempt++) {
      await letAnHourPass(vigil, agent.id);
      await times(2, () => remindOfStalledTickets(vigil.instance.core));
      const { ticketId } = await (await nextRun(vigil, company, agent)).finish();
      expect(ticketId).toBe(attempt < ATTEMPTS_MAX ? stuck.id : next.id);
    }
    await ticketWhen(company, stuck, 'blocked');
    expect(await auditOf(company, 'tickets.remind')).toHaveLength(ATTEMPTS_MAX);
    expect((await company.list(`/tickets/${stuck.id}/comments`))[0].body).toContain('set aside');
  });

  test('an heir with a ticket of its own in flight inherits another', async () => {
    const company = await newCompany(vigil);
    const [leaver, heir] = await times(2, () => runningAgent(vigil, company));
    const [begun, own, closed] = await times(3, () => company.post('/tickets', { title: 'Work' }));
    await company.patch(`/tickets/${closed.id}`, { status: 'done', assigneeId: leaver!.agentId });
    await leaver!.api.post(`/tickets/${begun.id}/checkout`);
    await heir!.api.post(`/tickets/${own.id}/checkout`);
    const moved = await makeChange(vigil.instance.core, company.companyId, systemActor('Test'), (change) =>
      handOverTickets(change, leaver!.agentId, heir!.agentId),
    );
    expect(moved).toEqual([begun.id]);
    expect(await company.get(`/tickets/${begun.id}`)).toMatchObject({
      assigneeId: heir!.agentId,
      status: 'todo',
      checkoutRunId: null,
    });
    expect(await waitingWakes(vigil, heir!.agentId)).toEqual(['assigned']);
  });
});

test.for(['trial', 'shadow'])(
  'an agent whose standing is %s touches only its own tickets',
  async (standing) => {
    const company = await newCompany(vigil);
    const sponsor = await runningAgent(vigil, company);
    const { agentId, api } = await runningAgent(vigil, company, { reportsTo: sponsor.agentId });
    await query(
      vigil,
      `update agents set standing = '${standing}', sponsor_id = '${sponsor.agentId}' where id = '${agentId}'`,
    );
    const open = await company.post('/tickets', { title: 'Open to staff' });
    const own = await company.post('/tickets', { title: 'Its own', assigneeId: agentId });
    for (const [method, path, body] of [
      ['POST', `/tickets/${open.id}/checkout`],
      ['POST', `/tickets/${open.id}/comments`, { body: 'Hello' }],
      ['PATCH', `/tickets/${open.id}`, { assigneeId: agentId }],
      ['PATCH', `/tickets/${own.id}`, { assigneeId: null }],
      ['POST', '/tickets', { title: 'New', assigneeId: agentId }],
      ['POST', '/tickets', { title: 'Part', parentId: own.id }],
      ['POST', '/messages', { toId: sponsor.agentId, body: 'Hire me' }],
    ] as const) {
      expect(await api.send(method, path, body), path).toEqual(refusal(403, 'Until it is hired'));
    }
    await api.post(`/tickets/${own.id}/checkout`);
    await api.post('/tickets', { title: 'Part', parentId: own.id, assigneeId: agentId });
    expect(await sponsor.api.send('POST', '/tickets', { title: 'Real work', assigneeId: agentId })).toEqual(
      refusal(403),
    );
    // A candidate does not make a manager of its sponsor.
    await sponsor.api.post(`/tickets/${open.id}/checkout`);
  },
);

describe('runs that spend', () => {
  type Run = Awaited<ReturnType<typeof nextRun>>;

  async function paidRun(company: Run['api'], agent: { id: string }, work?: (run: Run) => Promise<unknown>) {
    await company.post(`/agents/${agent.id}/wake`);
    const run = await nextRun(vigil, company, agent);
    await run.api.post('/costs', { clientId: run.runId, agentId: agent.id, amount: '0.25' });
    await work?.(run);
    await run.finish();
    return company.get(`/agents/${agent.id}/productivity`);
  }

  test('on busywork pause the agent and tell a person, who can give it a fresh start', async () => {
    const company = await newCompany(vigil);
    const agent = await hirePuppet(company);
    const peer = await hire(company);
    let own: string;
    const busywork: ((run: Run) => Promise<unknown>)[] = [
      async ({ api }) =>
        (own = `/tickets/${(await api.post('/tickets', { title: 'Mine', assigneeId: agent.id })).id}`),
      ({ api }) => api.post(`${own}/comments`, { body: 'Still thinking' }),
      ({ api }) => api.patch(own, { status: 'done' }),
      ({ api }) => api.post('/messages', { toId: peer.id, body: 'Busy, busy' }),
      ({ api }) => api.post('/messages', { body: 'I have done wonders' }),
    ];
    expect(busywork).toHaveLength(STREAK_MAX);
    for (const work of busywork) await paidRun(company, agent, work);

    expect(await company.get(`/agents/${agent.id}`)).toMatchObject({
      status: 'paused',
      pausedFor: 'unproductive',
    });
    expect((await company.list('/tickets'))[0]).toMatchObject({
      title: 'Clerk was paused for spending without a result',
      assigneeId: null,
    });
    await company.post(`/agents/${agent.id}/resume`);
    expect(await paidRun(company, agent)).toEqual({
      unproductiveRuns: 6,
      unproductiveSpend: '1.50',
      streak: 1,
      streakMax: 5,
    });
  });

  test('on a result end the streak, and a free run does not add to it', async () => {
    const company = await newCompany(vigil);
    const agent = await hirePuppet(company, { role: 'ceo' });
    const path = `/tickets/${(await company.post('/tickets', { title: 'Real' })).id}`;
    await company.post(`${path}/comments`, { body: 'Who can do this?' });
    const results: ((run: Run) => Promise<unknown>)[] = [
      ({ api }) => api.post(`${path}/comments`, { body: 'I can' }),
      ({ api }) => api.post(`${path}/checkout`).then(() => api.patch(path, { status: 'done' })),
      ({ api }) => api.put('/strategy-document', { text: 'Only a CEO may.', reason: 'A plan.' }),
    ];
    for (const result of results) {
      expect((await paidRun(company, agent)).streak).toBe(1);
      expect((await paidRun(company, agent, result)).streak).toBe(0);
    }
    const finishAgain = ({ api }: Run) =>
      api.patch(path, { status: 'todo' }).then(() => api.patch(path, { status: 'done' }));
    expect((await paidRun(company, agent, finishAgain)).streak).toBe(1);
    await company.post(`/agents/${agent.id}/wake`);
    await (await nextRun(vigil, company, agent)).finish();
    expect((await company.get(`/agents/${agent.id}/productivity`)).streak).toBe(1);
  });
});
