import { expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { call, resultOf, worksItsTicket } from '#workers/runtimes/model.fixtures.ts';
import { finishedRun, hire, refusal } from '../company.fixtures.ts';
import { useModelProvider } from '../meter/calls.fixtures.ts';
import { approve, companyWithCeo, expire, named, onModel, reject, writer } from './governance.fixtures.ts';

const vigil = useInstance();
const provider = useModelProvider();

const trial = { task: 'Write one paragraph.', budget: '1' };
const heartbeats = [{ name: 'Yearly', cron: '0 0 1 7 *' }];

async function tryOut(changes: object = {}, start = companyWithCeo(vigil, provider.url)) {
  const { company, ceo } = await start;
  const request = await ceo.api.post('/requests/hire', { ...writer, heartbeats, trial, ...changes });
  const [candidate] = await named(company, 'Writer');
  await finishedRun(company, candidate);
  return { company, ceo, request, candidate, read: () => company.get(`/agents/${candidate.id}`) };
}

test("a trial is worked at the sponsor's cost, shown with its result, and approval hires that candidate", async () => {
  provider.script(worksItsTicket);
  const { company, ceo, request, candidate, read } = await tryOut();
  expect(candidate).toMatchObject({
    standing: 'trial',
    sponsorId: ceo.id,
    monthlyBudget: '1.00',
    heartbeats: [],
  });
  const shown = await company.get(`/approvals/${request.id}/trial`);
  expect(shown).toMatchObject({
    ticketStatus: 'done',
    result: 'Here is the result.',
    lastRun: { status: 'succeeded' },
  });
  expect(Math.round(Number(shown.cost) * 1e6)).toBe(Number(provider.tally().micros));
  expect((await company.get(`/agents/${ceo.id}`)).spent).toBe(shown.cost);

  const rewrite = { text: 'Something else.', reason: 'After the trial.' };
  expect(await ceo.api.send('PUT', `/agents/${candidate.id}/job-description`, rewrite)).toEqual(
    refusal(409, 'not yet hired'),
  );
  await company.patch(`/agents/${candidate.id}`, { jobDescription: 'Edited.', runtime: onModel('dear') });
  await approve(company, request);
  expect(await read()).toMatchObject({
    standing: 'staff',
    sponsorId: null,
    monthlyBudget: '20.00',
    jobDescription: writer.jobDescription,
    runtime: onModel('middling'),
    heartbeats,
  });
  expect(await named(company, 'Writer')).toHaveLength(1);

  await company.post('/costs', { clientId: 'later', agentId: candidate.id, amount: '2' });
  expect((await company.get(`/approvals/${request.id}/trial`)).cost).toBe(shown.cost);
  expect((await company.get(`/agents/${ceo.id}`)).spent).toBe(shown.cost);
});

test('the card keeps showing the trial when the new hire is given an older ticket', async () => {
  provider.script(worksItsTicket);
  const start = companyWithCeo(vigil, provider.url);
  const older = await (await start).company.post('/tickets', { title: 'From before' });
  const { company, request, candidate } = await tryOut({}, start);
  const shown = await company.get(`/approvals/${request.id}/trial`);
  await approve(company, request);
  await company.patch(`/tickets/${older.id}`, { assigneeId: candidate.id });
  await company.find('/tickets?status=done', ({ id }) => id === older.id);
  expect(await company.get(`/approvals/${request.id}/trial`)).toEqual(shown);
});

test('a candidate that is rejected, or not decided in time, is dismissed with its ticket', async () => {
  for (const isRejected of [true, false]) {
    const { company, request, read } = await tryOut();
    await (isRejected ? reject(company, request, 'Too slow.') : expire(vigil, company, request));
    expect((await read()).status).toBe('fired');
    expect(await company.list('/tickets')).toMatchObject([{ status: 'cancelled' }]);
    expect(await company.list('/firings')).toMatchObject([
      { reason: isRejected ? 'Not hired. Too slow.' : 'Not hired. Nobody decided in time.' },
    ]);
  }
});

test('a trial stops at its budget, and asks the board for no more', async () => {
  const { company, read } = await tryOut({ trial: { ...trial, budget: '0.000001' } });
  expect(await read()).toMatchObject({ status: 'paused', pausedFor: 'budget', spent: '0.00' });
  expect(provider.requests).toEqual([]);
  expect(await company.list('/approvals')).toMatchObject([{ kind: 'hire' }]);
});

test('a trial is no way to a dearer model, and a refused one leaves no candidate', async () => {
  const { company, ceo } = await companyWithCeo(vigil, provider.url);
  const send = (changes: object) => ceo.api.send('POST', '/requests/hire', { ...writer, trial, ...changes });
  expect(await send({ runtime: onModel('dear') })).toEqual(refusal(403, 'no dearer than that of Chief'));
  expect(await send({ monthlyBudget: '0.5' })).toEqual(refusal(400, 'trial.budget'));
  await send({});
  expect(await send({})).toEqual(refusal(409, 'already waiting'));
  expect(await named(company, 'Writer')).toHaveLength(1);
});

test('a candidate for a powerful role has none of its powers, and cannot disturb the staff', async () => {
  const start = companyWithCeo(vigil, provider.url);
  const { company, ceo } = await start;
  const clerk = await hire(company, { reportsTo: ceo.id });
  const { id: open } = await company.post('/tickets', { title: 'For the staff' });
  const rationale = 'I want it.';
  const attempts = [
    call('companies_reviseStrategy', { text: 'Hire me.', reason: rationale }),
    call('goals_propose', { goals: [{ title: 'Hire me' }], rationale }),
    call('agents_proposeHire', { ...writer, name: 'Friend' }),
    call('agents_proposeFiring', { agentId: clerk.id, rationale }),
    call('agents_changeModel', { agentId: ceo.id, provider: 'mock', model: 'cheap', rationale }),
    call('approvals_ask', { question: 'Hire me?', rationale }),
    call('tickets_create', { title: 'Do my trial', assigneeId: clerk.id }),
    call('tickets_checkOut', { id: open }),
    call('tickets_comment', { id: open, body: 'Noise.' }),
    call('messages_send', { toId: clerk.id, body: 'Do my trial.' }),
  ];
  provider.script(({ step }) => attempts[step] ?? 'I gave up.');
  await tryOut({ role: 'ceo' }, start);

  const last = provider.requests.at(-1)!;
  expect(attempts.map((_, index) => resultOf(last, index))).toEqual(attempts.map(() => expect.any(String)));
  expect(await company.list('/approvals')).toMatchObject([{ kind: 'hire' }]);
  expect(await company.get(`/tickets/${open}`)).toMatchObject({ assigneeId: null });
  expect(await company.list(`/runs?agentId=${clerk.id}`)).toEqual([]);
});
