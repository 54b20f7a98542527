import { describe, expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { lockCompany } from '../companies/company.ts';
import { auditOf, finishedRun, hire, hirePuppet, newCompany, nextRun, refusal } from '../company.fixtures.ts';
import { runningAgent, times } from '../company.fixtures.ts';
import { writeNote } from '../notes/notes.ts';
import { createCandidate } from './candidates.ts';
import { replaceAgent } from './firing.ts';
import { fire } from './governance.fixtures.ts';

const vigil = useInstance();

const read = (company: Api, { id }: { id: string }) => company.get(`/agents/${id}`);
const reinstate = (company: Api, { id }: { id: string }) => company.send('POST', `/agents/${id}/reinstate`);
const assigneeOf = async (company: Api, { id }: { id: string }) =>
  (await company.get(`/tickets/${id}`)).assigneeId;

const inChange = <Result>(company: Api, work: (change: Change) => Promise<Result>) =>
  makeChange(vigil.instance.core, company.companyId, systemActor('Reviews'), async (change) => {
    await lockCompany(change);
    return work(change);
  });

const shadow = (
  company: Api,
  incumbent: { id: string },
  agent: object = {},
  sponsorId: string | null = null,
) =>
  inChange(company, (change) =>
    createCandidate(change, { standing: 'shadow', sponsorId, succeedsId: incumbent.id, agent }),
  );

const swap = (company: Api, incumbent: { id: string }, successor: { id: string }) =>
  inChange(company, (change) =>
    replaceAgent(change, incumbent.id, successor.id, { reason: 'It did better.' }),
  );

async function team() {
  const company = await newCompany(vigil);
  const boss = await hire(company, { name: 'Boss' });
  const lead = await hire(company, { name: 'Lead', reportsTo: boss.id, monthlyBudget: '7' });
  const clerk = await hire(company, { reportsTo: lead.id });
  const ticket = await company.post('/tickets', { title: 'Open', assigneeId: lead.id });
  return { company, boss, lead, clerk, ticket };
}

describe('firing', () => {
  test("ends the agent's run and token, and keeps its history", async () => {
    const company = await newCompany(vigil);
    const { api, agentId: id, runId } = await runningAgent(vigil, company);
    await api.post('/costs', { clientId: 'a', agentId: id, amount: '0.25' });
    expect(await fire(company, { id })).toMatchObject({ status: 'fired', spent: '0.25' });
    expect(await api.send('GET', '/tickets')).toEqual(refusal(401));
    expect(await finishedRun(company, { id })).toMatchObject({ id: runId, status: 'cancelled' });
    expect(await auditOf(company, 'costs.book')).toMatchObject([{ actor: { id } }]);
    expect(await auditOf(company, 'agents.fire')).toHaveLength(1);

    for (const verb of ['wake', 'pause', 'resume']) {
      expect(await company.send('POST', `/agents/${id}/${verb}`)).toEqual(refusal(409, 'fired'));
    }
    expect(await company.send('PATCH', `/agents/${id}`, { name: 'B' })).toEqual(refusal(409, 'fired'));
    const report = { name: 'A', role: 'ceo', reportsTo: id };
    expect(await company.send('POST', '/agents', report)).toEqual(refusal(400, 'has been fired'));
  });

  test('gives its reports and tickets to its manager, and undoing it brings them back, each once', async () => {
    const { company, boss, lead, clerk, ticket } = await team();
    const firings = await times(3, () =>
      company.send('POST', `/agents/${lead.id}/fire`, { reason: 'Why not.' }),
    );
    expect(firings.filter(({ status }) => status === 200)).toHaveLength(1);
    expect((await read(company, clerk)).reportsTo).toBe(boss.id);
    expect(await assigneeOf(company, ticket)).toBe(boss.id);

    const undone = await times(3, () => reinstate(company, lead));
    expect(undone.filter(({ status }) => status === 200)).toHaveLength(1);
    expect(await read(company, lead)).toMatchObject({ status: 'active', reportsTo: boss.id });
    expect((await read(company, clerk)).reportsTo).toBe(lead.id);
    expect(await assigneeOf(company, ticket)).toBe(lead.id);
    expect(await company.list('/firings')).toMatchObject([{ undoneAt: expect.any(String) }]);
  });

  test('is undone without undoing what a person has done since, under whoever has taken over from its manager', async () => {
    const { company, boss, lead, clerk, ticket } = await team();
    const other = await hire(company);
    await company.post(`/agents/${lead.id}/pause`);
    await fire(company, lead);
    await company.patch(`/tickets/${ticket.id}`, { assigneeId: other.id });
    await company.patch(`/agents/${clerk.id}`, { reportsTo: null });
    await company.patch(`/agents/${boss.id}`, { reportsTo: clerk.id });
    await fire(company, boss);
    await reinstate(company, lead);
    expect(await read(company, lead)).toMatchObject({
      status: 'paused',
      pausedFor: 'person',
      reportsTo: clerk.id,
    });
    expect((await read(company, clerk)).reportsTo).toBeNull();
    expect(await assigneeOf(company, ticket)).toBe(other.id);
  });

  test('once undone, gives each returned ticket a run, and delivers the message that it cut off', async () => {
    const company = await newCompany(vigil);
    const clerk = await hirePuppet(company);
    const message = await company.post('/messages', { toId: clerk.id, body: 'How is it going?' });
    await nextRun(vigil, company, clerk);
    const tickets = await times(2, () => company.post('/tickets', { title: 'Open', assigneeId: clerk.id }));
    await fire(company, clerk);
    await finishedRun(company, clerk);
    await reinstate(company, clerk);

    const runs = [];
    for (let left = tickets.length; left > 0; left--) {
      const run = await nextRun(vigil, company, clerk);
      runs.push(await company.get(`/runs/${run.runId}`));
      await run.api.patch(`/tickets/${runs.at(-1).ticketId}`, { status: 'done' });
      await run.finish();
    }
    expect(runs[0].wakes).toContainEqual(expect.objectContaining({ cause: `message:${message.id}` }));
    expect(await company.list('/tickets?status=done')).toHaveLength(2);
  });

  test("withdraws the review of a candidate's ticket, which is cancelled", async () => {
    const company = await newCompany(vigil);
    const successor = await shadow(company, await hirePuppet(company));
    const { id } = await company.post('/tickets', {
      title: 'Try',
      assigneeId: successor.id,
      needsReview: true,
    });
    await (await nextRun(vigil, company, successor)).api.patch(`/tickets/${id}`, { status: 'done' });
    await fire(company, successor);
    expect((await company.get(`/tickets/${id}`)).status).toBe('cancelled');
    expect(await company.list('/approvals')).toMatchObject([{ kind: 'ticket-review', status: 'voided' }]);
  });

  test('is no way round a spent budget', async () => {
    const company = await newCompany(vigil);
    const clerk = await hire(company, { monthlyBudget: '1' });
    await company.post('/costs', { clientId: 'a', agentId: clerk.id, amount: '1' });
    await fire(company, clerk);
    expect(await company.list('/approvals?status=pending')).toEqual([]);
    expect((await reinstate(company, clerk)).body).toMatchObject({ status: 'paused', pausedFor: 'budget' });
  });

  test('dismisses the candidates that it sponsors or that shadow it, who cannot be reinstated', async () => {
    const { company, boss, lead, clerk } = await team();
    const candidates = [await shadow(company, lead, {}, boss.id), await shadow(company, clerk, {}, lead.id)];
    await fire(company, lead);
    for (const candidate of candidates) {
      expect((await read(company, candidate)).status).toBe('fired');
      expect(await reinstate(company, candidate)).toEqual(refusal(409, 'never hired'));
    }
  });

  test("does not reach another company's agent", async () => {
    const { company, lead } = await team();
    const other = await newCompany(vigil);
    expect(await other.send('POST', `/agents/${lead.id}/fire`, { reason: 'Ours.' })).toEqual(refusal(404));
    await fire(company, lead);
    expect(await reinstate(other, lead)).toEqual(refusal(404));
    expect(await other.list(`/firings?agentId=${lead.id}`)).toEqual([]);
  });
});

describe('a successor', () => {
  test("in shadow lacks its role's permissions, and cannot ask the board", async () => {
    const company = await newCompany(vigil);
    const successor = await shadow(company, await hirePuppet(company, { role: 'ceo' }));
    await company.post(`/agents/${successor.id}/wake`);
    const { api } = await nextRun(vigil, company, successor);
    const notHired = refusal(403, 'only once it is hired');
    expect(await api.send('PUT', '/strategy-document', { text: 'Mine.', reason: 'Why not.' })).toEqual(
      notHired,
    );
    expect(await api.send('POST', '/requests/confirmation', { question: 'Me?', rationale: 'Me.' })).toEqual(
      notHired,
    );
    expect((await api.send('GET', '/goals')).status).toBe(200);
  });

  test('has one incumbent, and no reach beyond that of the incumbent', async () => {
    const { company, lead, clerk } = await team();
    const runtime = { ...lead.runtime, network: true };
    await expect(shadow(company, lead, { runtime })).rejects.toThrow('reach the network');
    await expect(shadow(company, lead, { runtime: { ...lead.runtime, command: 'bash' } })).rejects.toThrow(
      'operator',
    );
    const successor = await shadow(company, lead, { name: 'Next' });
    await expect(shadow(company, lead)).rejects.toThrow('Next already shadows Lead');
    await expect(swap(company, clerk, successor)).rejects.toThrow('Next does not shadow Clerk');
  });

  test('takes the post, reports, budget, heartbeats, tickets and notes, and gives them back', async () => {
    const { company, boss, lead, clerk, ticket } = await team();
    const successor = await shadow(
      company,
      lead,
      { name: 'Next', jobDescription: 'Better.', monthlyBudget: '1' },
      boss.id,
    );
    const heartbeats = [{ name: 'Yearly', cron: '0 0 1 7 *' }];
    await company.patch(`/agents/${lead.id}`, { heartbeats });
    const note = (agentId: string, title: string) =>
      inChange(company, (change) => writeNote(change, agentId, { title, text: 'Kept.' }));
    const titlesOf = async ({ id }: { id: string }) =>
      (await company.list(`/notes?agentId=${id}`)).map(({ title }) => title);
    await note(lead.id, 'Old lesson');

    await swap(company, lead, successor);
    expect(await read(company, successor)).toMatchObject({
      standing: 'staff',
      sponsorId: null,
      succeedsId: lead.id,
      reportsTo: boss.id,
      monthlyBudget: '7.00',
      jobDescription: 'Better.',
      heartbeats,
    });
    expect((await read(company, lead)).status).toBe('fired');
    expect((await read(company, clerk)).reportsTo).toBe(successor.id);
    expect(await titlesOf(successor)).toEqual(['Old lesson']);
    await finishedRun(company, successor, ({ wakes }) => wakes[0].cause === `ticket:${ticket.id}`);

    await note(successor.id, 'New lesson');
    expect((await reinstate(company, lead)).body).toMatchObject({ status: 'active', jobDescription: '' });
    expect((await read(company, successor)).status).toBe('fired');
    expect((await read(company, clerk)).reportsTo).toBe(lead.id);
    expect(await assigneeOf(company, ticket)).toBe(lead.id);
    expect(await titlesOf(lead)).toEqual(['New lesson', 'Old lesson']);
  });

  test('that was itself replaced must come back first, so a post never has two holders', async () => {
    const { company, lead } = await team();
    const second = await shadow(company, lead, { name: 'Second' });
    await swap(company, lead, second);
    await swap(company, second, await shadow(company, second, { name: 'Third' }));
    expect(await reinstate(company, lead)).toEqual(refusal(409, 'Third holds it'));
    await reinstate(company, second);
    await reinstate(company, lead);
    const staff = (await company.list('/agents')).filter(({ status }) => status !== 'fired');
    expect(staff.map(({ name }) => name)).toEqual(['Clerk', 'Lead', 'Boss']);
  });
});
