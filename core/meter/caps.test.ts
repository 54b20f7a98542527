import { describe, expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { startVigil } from '#testing/command.ts';
import { useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { resumeAgentsWithRoom } from '../budgets/enforce.ts';
import { auditOf, hire, query, runOnce, times } from '../company.fixtures.ts';
import { booked, caller, companyWith, MODEL, useModelProvider } from './calls.fixtures.ts';
import { bookOrphans } from './settle.ts';

const secret = { VIGIL_SECRET_KEY: 'a-made-up-secret-key-that-two-processes-share' };
const vigil = useInstance(() => secret);
const provider = useModelProvider();

const paused = { status: 'paused', pausedFor: 'budget' };
const talkative = () => ({ text: 'And so on.', usage: { outputTokens: 1e6 } });
const pending = (company: Api) => company.list('/approvals?status=pending');

/** A real program, with `call(changes)` for a call through the gateway. */
const program = (source: string) => ({
  kind: 'process',
  provider: 'mock',
  model: MODEL,
  command: 'node',
  args: [
    '--input-type=module',
    '-e',
    `const call = (changes) => fetch(process.env.VIGIL_URL + '/api/gateway/v1/messages', {
      method: 'POST',
      headers: { 'x-api-key': process.env.VIGIL_TOKEN },
      body: JSON.stringify({ model: '${MODEL}', max_tokens: 2000, messages: [], ...changes }),
    });
    ${source}`,
  ],
});

async function expectStoppedAt(company: Api, capMicros: bigint) {
  const total = await booked(vigil, company);
  expect(provider.tally()).toMatchObject(total);
  expect(total.micros).toBeLessThanOrEqual(capMicros);
  // All but one smallest call's worth was put to use.
  expect(total.micros).toBeGreaterThan(capMicros - 20_000n);
  expect(await company.list('/approvals')).toMatchObject([{ kind: 'budget', status: 'pending' }]);
}

describe("spend stays within the cap, and equals the provider's tally", () => {
  test('under fifty calls at once', async () => {
    const company = await companyWith(vigil, provider.url);
    const agent = await caller(vigil, company, { monthlyBudget: '0.50' });
    provider.script(talkative);
    const replies = await times(50, (index) => agent.call({ stream: index % 2 === 0 }));
    await expectStoppedAt(company, 500_000n);
    const statuses = replies.map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set([200, 401, 402]));
    expect(statuses.filter((status) => status === 200)).toHaveLength(provider.tally().calls);
    expect(await agent.read()).toMatchObject(paused);
    expect(await auditOf(company, 'agents.pause')).toHaveLength(1);
    expect(await auditOf(company, 'budgets.warn')).toHaveLength(1);
  });

  test('in a program that loops for ever and ignores refusals', async () => {
    const company = await companyWith(vigil, provider.url);
    provider.script(talkative);
    const runtime = program('for (;;) await (await call()).text();');
    expect(await runOnce(company, { monthlyBudget: '0.20', runtime })).toMatchObject({ status: 'cancelled' });
    await expectStoppedAt(company, 200_000n);
    // The last call was given what was left.
    expect(provider.requests.at(-1)!.maxOutputTokens).toBeLessThan(2_000);
  });

  test('when a program is killed with -9 in the middle of its calls', async () => {
    const company = await companyWith(vigil, provider.url);
    const held = Promise.withResolvers<void>();
    provider.script(() => ({ text: 'Unheard.', usage: { outputTokens: 777 }, holdUntil: held.promise }));
    const runtime = program(`call(); await call({ stream: true }); await call({ stream: true });
      process.kill(process.pid, 'SIGKILL');`);
    expect(await runOnce(company, { monthlyBudget: '1', runtime })).toMatchObject({ status: 'failed' });
    expect(await company.list('/costs')).toEqual([]);
    held.resolve();
    expect(provider.tally()).toMatchObject({ ...(await booked(vigil, company)), calls: 3 });
  });

  test("when two servers share a company's cap; and the calls of one killed with -9 are booked in full", async () => {
    const company = await companyWith(vigil, provider.url, 'messages', { monthlyBudget: '0.60' });
    const roomy = await companyWith(vigil, provider.url);
    const agents = await times(3, () => caller(vigil, company));
    const unlucky = await caller(vigil, roomy, { monthlyBudget: '1' });
    const second = await startVigil(['--empty', '--data-dir', temporaryFolder()], {
      ...secret,
      DATABASE_URL: vigil.databaseUrl,
    });
    provider.script(talkative);
    await times(50, (index) => agents[index % 3]!.call({}, {}, index % 2 ? second.url : company.url));
    await expectStoppedAt(company, 600_000n);
    expect(await pending(company)).toMatchObject([{ subjectId: company.companyId }]);

    provider.reset();
    provider.script(() => ({ ...talkative(), holdUntil: new Promise(() => undefined) }));
    const replies = await times(4, () => unlucky.send({ stream: true }, {}, second.url));
    await second.stop('SIGKILL');
    for (const reply of replies) await expect(reply.text()).rejects.toThrow('terminated');
    await query(vigil, `update reservations set lease_until = now() - interval '1 s'`);
    await bookOrphans(vigil.instance.core);
    expect(await roomy.list('/costs')).toMatchObject(Array(4).fill({ estimated: true, amount: '0.034159' }));
    expect((await booked(vigil, roomy)).micros).toBeGreaterThanOrEqual(provider.tally().micros);
  }, 60_000);
});

describe('a call that does not fit', () => {
  test('waits for the calls that hold the room, and is not cut short or taken for exhaustion', async () => {
    const company = await companyWith(vigil, provider.url);
    const agent = await caller(vigil, company, { monthlyBudget: '0.06' });
    const replies = await times(6, () => agent.call());
    expect(replies).toMatchObject(Array(6).fill({ status: 200 }));
    expect(provider.requests).toMatchObject(Array(6).fill({ maxOutputTokens: 2_000 }));
    expect(await agent.read()).toMatchObject({ status: 'active' });
  });

  test('with none under way pauses the agent short of its cap, until the raise that lets it through', async () => {
    const company = await companyWith(vigil, provider.url);
    const agent = await caller(vigil, company, { monthlyBudget: '1' });
    await company.post('/costs', { clientId: 'c', agentId: agent.id, amount: '0.99' });
    expect(await agent.call()).toMatchObject({
      status: 402,
      text: expect.stringContaining('$0.01 left of $1.00'),
    });
    expect(provider.requests).toEqual([]);
    await resumeAgentsWithRoom(vigil.instance.core);
    expect(await agent.read()).toMatchObject(paused);
    expect((await company.get('/budgets')).items).toMatchObject([{ state: 'ok' }, { state: 'spent' }]);

    const [request] = await pending(company);
    expect(request.terms).toEqual({ dollars: { spent: '0.99', from: '1.00', to: '2.00' } });
    await company.post(`/approvals/${request.id}/approve`);
    expect(await agent.read()).toMatchObject({ status: 'active', monthlyBudget: '2.00' });
  });

  test.each([
    [
      'a new month',
      (_: Api, { id }: any) =>
        query(
          vigil,
          `update shortfalls set created_at = now() - interval '32 days' where agent_id = '${id}'`,
        ).then(() => resumeAgentsWithRoom(vigil.instance.core)),
    ],
    [
      'another model',
      (company: Api, { id, runtime }: any) =>
        company.patch(`/agents/${id}`, { runtime: { ...runtime, model: 'claude-haiku-4-5' } }),
    ],
    [
      'another price',
      (company: Api) => company.put('/prices', { provider: 'mock', model: MODEL, input: '0', output: '0' }),
    ],
  ])('may be tried again after %s', async (_change, change) => {
    const company = await companyWith(vigil, provider.url);
    const agent = await caller(vigil, company, { monthlyBudget: '0' });
    expect((await agent.call()).status).toBe(402);
    await change(company, await agent.read());
    expect(await agent.read()).toMatchObject({ status: 'active' });
    expect(await company.list('/approvals')).toMatchObject([{ status: 'voided' }]);
  });

  test("in the company's budget stops only the agent that made it", async () => {
    const company = await companyWith(vigil, provider.url, 'messages', { monthlyBudget: '1' });
    const [greedy, modest] = await times(2, () => caller(vigil, company));
    expect((await greedy!.call({ system: 'x'.repeat(3_000_000) })).status).toBe(402);
    expect((await modest!.call()).status).toBe(200);
    expect(await greedy!.read()).toMatchObject(paused);
    expect(await pending(company)).toMatchObject([{ subjectId: company.companyId }]);
  });

  test('in a cap on tokens stops a model that costs nothing', async () => {
    const company = await companyWith(vigil, provider.url, 'chat');
    await company.put('/prices', { provider: 'mock', model: MODEL, input: '0', output: '0' });
    const agent = await caller(vigil, company, { monthlyBudget: '0', monthlyTokens: 10_000 }, 'chat');
    provider.script(talkative);
    await times(10, () => agent.call());
    const { tokens, micros } = await booked(vigil, company);
    expect([tokens, micros]).toEqual([provider.tally().tokens, 0n]);
    expect(await pending(company)).toMatchObject([{ terms: { tokens: { spent: tokens, from: 10_000 } } }]);
    expect(tokens).toBeGreaterThan(7_000);
    expect(tokens).toBeLessThanOrEqual(10_000);
  });

  test("in its sponsor's budget stops a candidate, whose spend the sponsor bears", async () => {
    const company = await companyWith(vigil, provider.url);
    const sponsor = await hire(company, { monthlyBudget: '0.10' });
    const candidate = await caller(vigil, company, { monthlyBudget: '5' });
    await query(
      vigil,
      `update agents set standing = 'trial', sponsor_id = '${sponsor.id}' where id = '${candidate.id}'`,
    );
    provider.script(talkative);
    await times(8, () => candidate.call());
    await expectStoppedAt(company, 100_000n);
    const { spent } = await company.get('');
    expect(await candidate.read()).toMatchObject({ ...paused, spent });
    expect(await company.get(`/agents/${sponsor.id}`)).toMatchObject({ spent });
    expect(await pending(company)).toMatchObject([{ subjectId: sponsor.id }]);
  });
});
