import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { startModelProvider, type ModelProvider } from '#testing/model-provider.ts';
import { hirePuppet, newCompany, nextRun, query } from '../company.fixtures.ts';
import { addProvider } from './meter.fixtures.ts';

export const MODEL = 'claude-sonnet-4-5';

/** The mock's own prices. Anthropic's kind finds them in the table instead. */
const mockPrices = { input: '3', output: '15', cacheRead: '0.3', cacheWrite: '3.75' };
const messages = [{ role: 'user', content: 'Hello.' }];

export const apis = {
  messages: { kind: 'anthropic', path: '/messages', body: { messages, max_tokens: 2_000 } },
  chat: { kind: 'openai-compatible', path: '/chat/completions', body: { messages, max_tokens: 2_000 } },
  responses: { kind: 'openai', path: '/responses', body: { input: messages, max_output_tokens: 2_000 } },
};
export type ApiName = keyof typeof apis;

export function useModelProvider(): ModelProvider {
  const provider = {} as ModelProvider;
  beforeAll(async () => void Object.assign(provider, await startModelProvider()));
  beforeEach(() => {
    provider.reset();
    provider.script(() => 'Done.');
  });
  afterAll(() => provider.close());
  return provider;
}

export async function companyWith(vigil: TestInstance, url: string, api: ApiName = 'messages', fields = {}) {
  const company = await newCompany(vigil, fields);
  await addProvider(company, url, {
    kind: apis[api].kind,
    prices: api === 'messages' ? {} : { [MODEL]: mockPrices },
  });
  return company;
}

/** An agent in the middle of a run, whose calls through the gateway the test makes. */
export async function caller(
  vigil: TestInstance,
  company: Api,
  fields: object = {},
  api: ApiName = 'messages',
) {
  const { id, runtime } = await hirePuppet(company, fields);
  await company.patch(`/agents/${id}`, { runtime: { ...runtime, provider: 'mock', model: MODEL } });
  await company.post(`/agents/${id}/wake`);
  const run = await nextRun(vigil, company, { id });
  const send = (changes: object = {}, init: RequestInit = {}, url = company.url) =>
    fetch(`${url}/api/gateway/v1${apis[api].path}`, {
      method: 'POST',
      headers: api === 'messages' ? { 'x-api-key': run.token } : { authorization: `Bearer ${run.token}` },
      body: JSON.stringify({ model: MODEL, ...apis[api].body, ...changes }),
      ...init,
    });
  const call = async (...given: Parameters<typeof send>) => {
    const response = await send(...given);
    return { status: response.status, headers: response.headers, text: await response.text() };
  };
  return { ...run, id, send, call, read: () => company.get(`/agents/${id}`) };
}

/** Waits until no call is under way, and gives the company's costs in all. */
export async function booked(vigil: TestInstance, { companyId }: Api) {
  const ours = `where company_id = '${companyId}'`;
  await expect.poll(() => query(vigil, `select from reservations ${ours}`)).toEqual([]);
  const sums =
    'count(*)::int calls, coalesce(sum(amount), 0)::int micros, coalesce(sum(tokens), 0)::int tokens';
  const [total] = await query(vigil, `select ${sums} from costs ${ours}`);
  return { ...total, micros: BigInt(total.micros) };
}

/** A provider that answers in a way that the scripted one cannot. */
export async function oddProvider(answer: (...exchange: Parameters<RequestListener>) => unknown) {
  const server = createServer((...exchange) => void answer(...exchange)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(async () => void (await close()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
