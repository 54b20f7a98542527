import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { auditOf, query, runningAgent } from '../company.fixtures.ts';
import { apis, booked, caller, companyWith, MODEL, oddProvider, useModelProvider } from './calls.fixtures.ts';
import type { ApiName } from './calls.fixtures.ts';
import { PROVIDER_KEY } from './meter.fixtures.ts';
import { bookOrphans } from './settle.ts';

const vigil = useInstance();
const provider = useModelProvider();

async function setUp(api: ApiName = 'messages', url = provider.url) {
  const company = await companyWith(vigil, url, api);
  return { company, agent: await caller(vigil, company, { monthlyBudget: '1' }, api) };
}

const refused = (status: number, words: string) => ({ status, text: expect.stringContaining(words) });

describe.each(Object.keys(apis) as ApiName[])('a call of %s', (api) => {
  test("has the real key added, and is booked at the provider's own bill before its reply ends", async () => {
    const { company, agent } = await setUp(api);
    const usage = { inputTokens: 101, cacheReadTokens: 333, cacheWriteTokens: 77, outputTokens: 57 };
    provider.script(() => ({ text: 'Grüße 👋', usage: { ...usage, reasoningTokens: 20 } }));
    for (const [earlier, stream] of [false, true].entries()) {
      expect(await agent.call({ stream })).toMatchObject({
        status: 200,
        text: expect.stringContaining('👋'),
      });
      expect(await company.list('/costs')).toHaveLength(earlier + 1);
    }
    expect(provider.tally()).toMatchObject(await booked(vigil, company));
    expect(provider.requests.map(({ key }) => key)).toEqual([PROVIDER_KEY, PROVIDER_KEY]);
    expect(JSON.stringify(provider.requests)).not.toContain(agent.token);
    const cost = { model: MODEL, estimated: false, usage: { input: 101, cacheRead: 333 } };
    expect(await auditOf(company, 'costs.meter')).toMatchObject(
      Array(2).fill({ cause: `run:${agent.runId}`, data: cost }),
    );
  });

  test('with no output cap gets one, and a reply that breaks off is booked at no less than the bill', async () => {
    const { company, agent } = await setUp(api);
    provider.script(() => ({ usage: { outputTokens: 1e6 }, text: 'On and on', fault: 'dropped-stream' }));
    const uncapped = { max_tokens: undefined, max_output_tokens: undefined };
    await expect(agent.call({ ...uncapped, stream: true })).rejects.toThrow('terminated');
    expect(await agent.call(uncapped)).toMatchObject(refused(502, 'The provider mock failed'));
    expect(provider.tally().outputTokens).toBe(2 * (api === 'responses' ? 16_384 : 8_192));
    expect((await booked(vigil, company)).micros).toBeGreaterThanOrEqual(provider.tally().micros);
    expect(await company.list('/costs')).toMatchObject([{ estimated: true }, { estimated: true }]);
  });
});

describe('the gateway', () => {
  test("takes only a live run's token, for its runtime's model and its provider's API", async () => {
    const { company, agent } = await setUp();
    const as = (key: string) => agent.call({}, { headers: { 'x-api-key': key } });
    expect(await as(company.token!)).toMatchObject(refused(401, "a run's token"));
    expect(await as((await runningAgent(vigil, company)).token)).toMatchObject(
      refused(403, 'names no provider'),
    );
    const dearer = await agent.call({ model: 'claude-opus-4-1' });
    expect(dearer).toMatchObject(refused(403, 'may call only'));
    expect(JSON.parse(dearer.text)).toMatchObject({ type: 'error', error: { type: 'permission_error' } });
    expect(dearer.headers.get('x-should-retry')).toBe('false');

    const gateway = agent.api.withToken(agent.token);
    const at = (method: string, path: string, body?: object) =>
      Object.assign(gateway, { prefix: '/api/gateway/v1' }).send(method, path, body);
    expect((await at('POST', '/chat/completions', { model: MODEL })).body.error.message).toContain(
      'kind anthropic',
    );
    expect((await at('POST', '/messages/batches', { model: MODEL })).status).toBe(404);
    expect((await at('GET', '/models')).status).toBe(404);
    expect(
      (await at('POST', '/messages/count_tokens?beta=true', { model: MODEL })).body.input_tokens,
    ).toBeGreaterThan(0);
    expect(await agent.call({}, { body: '{"model"' })).toMatchObject(refused(400, 'not valid JSON'));
    await agent.finish();
    expect(await agent.call()).toMatchObject({ status: 401 });
    expect(provider.requests).toEqual([]);
    expect((await booked(vigil, company)).calls).toBe(0);
  });

  test("keeps a run on its model when the agent's is changed", async () => {
    const { company, agent } = await setUp();
    await agent.call();
    const { runtime } = await agent.read();
    await company.patch(`/agents/${agent.id}`, { runtime: { ...runtime, model: 'claude-haiku-4-5' } });
    expect(await agent.call()).toMatchObject({ status: 200 });
    expect(await agent.call({ model: 'claude-haiku-4-5' })).toMatchObject({ status: 403 });
  });

  test('refuses a model once it has no price, and a provider once it is removed', async () => {
    const { company, agent } = await setUp('chat');
    await company.delete(`/prices/mock/${MODEL}`);
    expect(await agent.call()).toMatchObject(refused(400, 'has no known price'));
    await company.delete('/providers/mock');
    expect(await agent.call()).toMatchObject(refused(404, 'no model provider'));
    expect(provider.requests).toEqual([]);
  });

  test("passes on Anthropic's own headers, and no other", async () => {
    const { agent } = await setUp();
    const headers = {
      'x-api-key': agent.token,
      'anthropic-beta': 'a-beta',
      'anthropic-workspace-id': 'w',
      cookie: 'c',
    };
    await agent.call({}, { headers });
    expect(Object.keys(provider.requests[0]!.headers).toSorted().join(' ')).toBe(
      'anthropic-beta anthropic-version connection content-length content-type host user-agent x-api-key',
    );
  });

  test('keeps the chunk with the usage from a chat client that did not ask for it', async () => {
    const { agent } = await setUp('chat');
    expect((await agent.call({ stream: true })).text).not.toContain('prompt_tokens');
    expect((await agent.call({ stream: true, stream_options: { include_usage: true } })).text).toContain(
      'prompt_tokens',
    );
  });
});

describe('a provider', () => {
  test('that refuses a call costs nothing, and its answer is passed on', async () => {
    const { company, agent } = await setUp();
    for (const [fault, status] of [
      ['rate-limit', 429],
      ['server-error', 500],
      ['bad-key', 401],
    ] as const) {
      provider.script(() => ({ fault }));
      const { headers, ...reply } = await agent.call({ stream: true });
      expect([reply.status, headers.get('vigil-refusal')]).toEqual([status, null]);
      expect(headers.get('retry-after')).toBe(status === 401 ? null : '0');
    }
    expect((await booked(vigil, company)).calls).toBe(0);
  });

  test('is charged for in full only when it may have done the work, and cannot show or redirect the key', async () => {
    let [status, body] = [0, ''];
    const odd = await oddProvider((request, response) => {
      if (status === 0) request.destroy();
      else response.writeHead(status, { location: `${provider.url}/v1/messages` }).end(body);
    });
    const { company, agent } = await setUp('messages', odd.url);
    const cases = [
      [0, '', refused(502, 'gave no reply'), 1],
      [200, '{"usage": {"input_tokens": -1, "output_tokens": 0}}', { status: 200 }, 2],
      [200, '<html>', { status: 200 }, 3],
      [504, 'Gateway timeout', { status: 504 }, 4],
      [307, '', refused(502, 'answered 307'), 4],
      [401, `Wrong key: ${PROVIDER_KEY}`, { status: 401, text: 'Wrong key: [key]' }, 4],
    ] as const;
    for (const [answered, text, expected, calls] of cases) {
      [status, body] = [answered, text];
      expect(await agent.call()).toMatchObject(expected);
      expect((await booked(vigil, company)).calls).toBe(calls);
    }
    await odd.close();
    expect(await agent.call()).toMatchObject(refused(502, 'ECONNREFUSED'));
    // 1,095 tokens written to the cache at $3.75 a million, and 2,000 of output at $15.
    expect(await company.list('/costs')).toMatchObject(
      Array(4).fill({ estimated: true, amount: '0.034107' }),
    );
    expect(provider.requests).toEqual([]);
  });

  test('whose stream comes a byte at a time, with CRLF and its usage in an unfinished chunk, is booked exactly', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 42 };
    const chunk = JSON.stringify({ choices: [{ delta: { content: 'é👋' }, finish_reason: null }], usage });
    const odd = await oddProvider(async (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
      for (const byte of Buffer.from(`: waiting\r\n\r\ndata:${chunk}\r\n\r\ndata: [DONE]`))
        await new Promise((written) => response.write(Buffer.of(byte), written));
      response.end();
    });
    const { company, agent } = await setUp('chat', odd.url);
    expect((await agent.call({ stream: true })).text).toBe(`: waiting\n\ndata:${chunk}\n\ndata: [DONE]\n\n`);
    expect(await company.list('/costs')).toMatchObject([{ amount: '0.00051', tokens: 42, estimated: false }]);
  });

  test('that answers after its call was taken for an orphan has the estimate corrected', async () => {
    const { company, agent } = await setUp();
    const held = Promise.withResolvers<void>();
    provider.script(() => ({ text: 'Late.', holdUntil: held.promise }));
    const reply = await agent.send({ stream: true });
    expect((await company.get('/budgets')).items).toMatchObject(
      Array(2).fill({ dollars: { reserved: '0.034159' } }),
    );
    await query(vigil, `update reservations set lease_until = now() - interval '1 s'`);
    await Promise.all([bookOrphans(vigil.instance.core), bookOrphans(vigil.instance.core)]);
    expect(await company.list('/costs')).toMatchObject([{ estimated: true, amount: '0.034159' }]);
    held.resolve();
    await reply.text();
    expect(provider.tally()).toMatchObject(await booked(vigil, company));
    expect(await auditOf(company, 'costs.correct')).toMatchObject([{ data: { estimated: false } }]);
  });
});
