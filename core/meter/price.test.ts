import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { noUsage, tokensIn } from '../budgets/cost.ts';
import { listedPrice } from './price-table.ts';
import { costOf, worstCaseOf } from './price.ts';

const anthropic = { kind: 'anthropic', url: 'https://api.anthropic.com/v1' } as const;
const openai = { kind: 'openai', url: 'https://api.openai.com/v1' } as const;
const compatible = (url: string) => ({ kind: 'openai-compatible', url }) as const;

test.each([
  ['one cached token, rounded up', { cacheRead: 1 }, 1],
  [
    'every kind of token',
    { input: 1e3, cacheRead: 1e3, cacheWrite: 1e3, cacheWriteHour: 1e3, output: 1e3 },
    28_050,
  ],
  ['the longest call at the base rates', { input: 200_000, output: 10 }, 600_150],
  ['a call that its cached input makes long', { input: 200_000, cacheRead: 1, output: 10 }, 1_200_226],
])('%s', async (_what, usage, micros) => {
  expect(costOf({ ...noUsage, ...usage }, (await listedPrice(anthropic, 'claude-sonnet-4-5'))!)).toBe(micros);
});

test.each([
  [openai, 'gpt-5', true],
  [openai, 'gpt-of-tomorrow', false],
  [openai, 'text-embedding-3-small', false],
  [openai, 'gpt-4o-search-preview', false],
  [anthropic, 'gpt-5', false],
  [compatible('https://api.deepseek.com/v1'), 'deepseek-chat', true],
  [compatible('http://localhost:11434/v1'), 'gpt-5', false],
])('the table prices at %o the model %s: %s', async (provider, model, isPriced) => {
  expect((await listedPrice(provider, model)) !== undefined).toBe(isPriced);
});

const count = fc.oneof(fc.nat(300_000), fc.constant(0));
const anyUsage = fc.record({
  input: count,
  cacheRead: count,
  cacheWrite: count,
  cacheWriteHour: count,
  output: count,
});

test("a cost is the table's own arithmetic rounded up, and never above the worst case that admitted it", async () => {
  const providers = (await waitForUpdate())!;
  const prices = [];
  for (const provider of [anthropic, openai]) {
    for (const { id } of providers.find((each) => each.id === provider.kind)!.models)
      prices.push({ id, providerId: provider.kind, price: await listedPrice(provider, id) });
  }
  const priced = prices.filter(({ price }) => price);
  expect(priced.length).toBeGreaterThan(50);

  const holds = fc.property(
    fc.constantFrom(...priced),
    anyUsage,
    count,
    ({ id, providerId, price }, usage, slack) => {
      const input = tokensIn(usage) - usage.output;
      const cost = costOf(usage, price!);
      const counts = {
        input_tokens: input,
        cache_read_tokens: usage.cacheRead,
        cache_write_tokens: usage.cacheWrite + usage.cacheWriteHour,
        cache_write_1h_tokens: usage.cacheWriteHour,
        output_tokens: usage.output,
      };
      const excess = cost - calcPrice(counts, id, { providerId })!.total_price * 1e6;
      expect(excess).toBeGreaterThan(-0.001);
      expect(excess).toBeLessThan(1);

      const worst = worstCaseOf(
        { tokensMax: input + slack, cachesForAnHour: usage.cacheWriteHour > 0 },
        price!,
      );
      const reserved = worst.costWith(usage.output);
      expect(reserved).toBeGreaterThanOrEqual(cost);
      expect(worst.outputWithin(reserved)).toBeGreaterThanOrEqual(usage.output);
      expect(worst.outputWithin(reserved - 1)).toBeLessThan(usage.output);
    },
  );
  await fc.assert(holds, { seed: 6, numRuns: 500 });
});
