import { describe, expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { auditOf } from '../company.fixtures.ts';
import {
  apis,
  booked,
  caller,
  companyWith,
  MODEL,
  useModelProvider,
  type ApiName,
} from './calls.fixtures.ts';
import { PROVIDER_KEY } from './meter.fixtures.ts';

const vigil = useInstance();
const provider = useModelProvider();

describe.each(Object.keys(apis) as ApiName[])('a call of %s', (api) => {
  test("has the real key added, and is booked at the provider's own bill before its reply ends", async () => {
    const company = await companyWith(vigil, provider.url, api);
    const agent = await caller(vigil, company, { monthlyBudget: '1' }, api);
    const usage = { inputTokens: 101, cacheReadTokens: 333, outputTokens: 57, reasoningTokens: 20 };
    provider.script(() => ({
      text: 'Grüße 👋',
      usage: { ...usage, cacheWriteTokens: api === 'messages' ? 77 : 0 },
    }));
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
});
