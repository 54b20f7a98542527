import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { expireApprovals } from '../approvals/requests.ts';
import { auditOf, hire, newCompany, newPerson, query, refusal, runningAgent } from '../company.fixtures.ts';
import { runsOf, waitingWakes } from '../company.fixtures.ts';
import { nodeAgent, ticketWhen } from './delegation.fixtures.ts';
import { OWN_REVIEWS_MAX } from './delegation.ts';
import { ATTEMPTS_MAX } from './move.ts';

const vigil = useInstance();

const sh = (script: string, timeoutSeconds?: number) => ({
  command: 'sh',
  args: ['-c', script],
  timeoutSeconds,
});

describe("a person's review", () => {
  async function submitted() {
    const company = await newCompany(vigil);
    const agent = await runningAgent(vigil, company);
    const ticket = await company.post('/tickets', { title: 'Draft it', needsReview: true });
    const path = `/tickets/${ticket.id}`;
    await agent.api.post(`${path}/checkout`);
    await agent.api.post(`${path}/comments`, { body: 'Here it is' });
    expect((await agent.api.patch(path, { status: 'done' })).status).toBe('in_review');
    const [approval] = await company.list('/approvals');
    return { company, agent, path, approval };
  }

  test('sends the ticket back with its reason, and closes it when it is accepted', async () => {
    const { company, agent, path, approval } = await submitted();
    expect(approval).toMatchObject({ kind: 'ticket-review', terms: { comment: { body: 'Here it is' } } });
    expect(await agent.api.send('POST', `/approvals/${approval.id}/approve`)).toEqual(refusal(403));
    expect(await agent.api.send('PATCH', path, { status: 'done' })).toEqual(refusal(409, 'in_review'));
    expect(await agent.api.send('POST', `${path}/checkout`)).toEqual(refusal(409, 'in_review'));

    await company.post(`/approvals/${approval.id}/reject`, { reason: 'Too long' });
    expect((await company.get(path)).status).toBe('todo');
    expect((await company.list(`${path}/comments`))[0].body).toBe('Sent back: Too long');
    expect(await waitingWakes(vigil, agent.agentId)).toEqual(['sent-back']);

    await agent.api.patch(path, { status: 'done' });
    await company.post(`/approvals/${(await company.list('/approvals'))[0].id}/approve`);
    expect((await company.get(path)).status).toBe('done');
    // An acceptance covers one piece of work.
    await agent.api.patch(path, { status: 'todo' });
    expect((await agent.api.patch(path, { status: 'done' })).status).toBe('in_review');
  });

  test.for([{ status: 'done' }, { status: 'cancelled' }, { status: 'todo' }, { needsReview: false }])(
    'is withdrawn when a person sets %o',
    async (changes) => {
      const { company, path, approval } = await submitted();
      expect((await company.patch(path, changes)).status).toBe(changes.status ?? 'done');
      expect(await company.send('POST', `/approvals/${approval.id}/approve`)).toEqual(
        refusal(409, 'withdrawn'),
      );
    },
  );

  test('that expires closes nothing', async () => {
    const { company, path, approval } = await submitted();
    await query(
      vigil,
      `update approvals set expires_at = now() - interval '1 second' where id = '${approval.id}'`,
    );
    await expireApprovals(vigil.instance.core);
    await expect.poll(async () => (await company.get(path)).status).toBe('blocked');
  });

  test('cannot be asked for without end', async () => {
    const { api } = await runningAgent(vigil, await newCompany(vigil));
    const submit = async () =>
      api.send('PATCH', `/tickets/${(await api.post('/tickets', { title: 'Look', needsReview: true })).id}`, {
        status: 'done',
      });
    for (let count = 0; count < OWN_REVIEWS_MAX; count++) expect((await submit()).status).toBe(200);
    expect(await submit()).toEqual(refusal(429));
  });
});

test('an agent can neither remove nor dodge a check, and only the operator sets a verifier', async () => {
  const company = await newCompany(vigil);
  const { api, agentId } = await runningAgent(vigil, company);
  const owner = await newPerson(vigil, company, 'owner');
  const parent = await company.post('/tickets', { title: 'Parent', assigneeId: agentId });
  const fields = {
    title: 'Guarded',
    assigneeId: agentId,
    parentId: parent.id,
    needsReview: true,
    verifier: sh('false'),
  };
  const { id } = await company.post('/tickets', fields);
  for (const caller of [api, owner.api]) {
    expect(await caller.send('POST', '/tickets', fields)).toEqual(refusal(403, 'operator'));
    for (const verifier of [null, sh('true')])
      expect(await caller.send('PATCH', `/tickets/${id}`, { verifier })).toEqual(refusal(403, 'operator'));
  }
  for (const dodge of [
    { needsReview: false },
    { status: 'cancelled' },
    { body: 'Do nothing' },
    { assigneeId: null },
  ])
    expect(await api.send('PATCH', `/tickets/${id}`, dodge)).toEqual(refusal(403));
  for (const forged of [{ status: 'in_review' }, { verified: true }])
    expect(await api.send('PATCH', `/tickets/${id}`, forged)).toEqual(refusal(400));
  for (const status of ['done', 'cancelled'])
    expect(await api.send('PATCH', `/tickets/${parent.id}`, { status })).toEqual(refusal(409, 'still open'));
  await expect(query(vigil, `update tickets set status = 'done' where id = '${id}'`)).rejects.toThrow(
    'done_only_when_checked',
  );
  expect((await owner.api.patch(`/tickets/${id}`, { status: 'done' })).status).toBe('verifying');
});

describe('a verifier', () => {
  test("judges the files in the ticket's workspace once the run has ended, and then a person does", async () => {
    const company = await newCompany(vigil);
    const runtime = nodeAgent(`
      const { writeFileSync } = await import('node:fs');
      const isMended = run.wakes.some(({ reason }) => reason === 'verifier-failed');
      writeFileSync('answer', '42');
      await call('PATCH', '/tickets/' + run.ticketId, { status: 'done' });
      await call('GET', '/tickets');
      if (!isMended) writeFileSync('answer', '41');`);
    const agent = await hire(company, { runtime });
    const verifier = sh('echo "found $(cat answer), token [$VIGIL_TOKEN]"; grep -q 42 answer');
    const ticket = await company.post('/tickets', {
      title: 'Answer',
      assigneeId: agent.id,
      verifier,
      needsReview: true,
    });
    await ticketWhen(company, ticket, 'in_review');

    expect(await company.list(`/tickets/${ticket.id}/verifications`)).toMatchObject([
      { status: 'passed', output: 'found 42, token []\n' },
      { status: 'failed', summary: 'It exited with code 1.', output: 'found 41, token []\n' },
    ]);
    expect((await company.list(`/tickets/${ticket.id}/comments`))[0].body).toContain('found 41');
    expect((await auditOf(company, 'tickets.verify')).map(({ data }) => data.status)).toEqual([
      'failed',
      'passed',
    ]);
    const [approval] = await company.list('/approvals');
    expect(approval.terms.verified).toBe(true);
    await company.post(`/approvals/${approval.id}/approve`);
    await ticketWhen(company, ticket, 'done');
  });

  test('that never passes ends with the ticket blocked', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, {
      runtime: nodeAgent(`await call('PATCH', '/tickets/' + run.ticketId, { status: 'done' })`),
    });
    const ticket = await company.post('/tickets', {
      title: 'Hopeless',
      assigneeId: agent.id,
      verifier: sh('false'),
    });
    await company.find('/tickets', ({ id, status }) => id === ticket.id && status === 'blocked', 28_000);
    expect([await waitingWakes(vigil, agent.id), (await runsOf(company, agent)).length]).toEqual([
      [],
      ATTEMPTS_MAX,
    ]);
  });

  test.for([
    [sh('sleep 600', 1), 'did not finish in 1 s'],
    [{ command: 'no-such-program' }, 'no-such-program'],
    [sh(`yes | head -c 200000; printf 'the \\0 end'; exit 3`), 'the \uFFFD end'],
  ] as const)('%o fails, and says why', async ([verifier, words]) => {
    const company = await newCompany(vigil);
    const ticket = await company.post('/tickets', { title: 'Check', verifier });
    await company.patch(`/tickets/${ticket.id}`, { status: 'done' });
    await ticketWhen(company, ticket, 'todo');
    const [{ body }] = await company.list(`/tickets/${ticket.id}/comments`);
    expect(body).toContain(words);
    expect(body.length).toBeLessThan(2_200);
  });

  test('that is replaced as it runs has no say, and one cut short by a restart runs again', async () => {
    const company = await newCompany(vigil);
    const ticket = await company.post('/tickets', { title: 'Check', verifier: sh('sleep 600') });
    const path = `/tickets/${ticket.id}`;
    await company.patch(path, { status: 'done' });
    await company.find(`${path}/verifications`, ({ status }) => status === 'running');
    await company.patch(path, { verifier: sh('sleep 601') });
    await company.find(`${path}/verifications`, ({ status }) => status === 'running');
    // As a worker that was killed leaves it, but with a command that ends.
    await vigil.restart(() =>
      query(
        vigil,
        `update verifications set lease_until = now(), verifier = jsonb_set(verifier, '{args,1}', '"true"')
         where ticket_id = '${ticket.id}' and status = 'running'`,
      ),
    );
    await ticketWhen(company, ticket, 'done');
    expect(await company.list(`${path}/verifications`)).toMatchObject([
      { status: 'passed' },
      { status: 'voided' },
    ]);
  });
});
