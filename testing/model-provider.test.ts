import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { inSteps, startModelProvider } from './model-provider.ts';

const provider = await startModelProvider();
afterAll(() => provider.close());
beforeEach(() => provider.reset());

const settings = { baseURL: `${provider.url}/v1`, apiKey: 'made-up' };
const tools = {
  double: tool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => `is ${n * 2}` }),
};

describe.each([
  ['anthropic', createAnthropic(settings)('claude-sonnet-4-5')],
  ['chat', createOpenAI(settings).chat('gpt-4.1')],
  ['responses', createOpenAI(settings).responses('gpt-4.1')],
])('%s, as the AI SDK reads it', (dialect, model) => {
  const call = {
    model,
    tools,
    system: 'Be brief.',
    prompt: 'Double 21.',
    maxRetries: 0,
    stopWhen: stepCountIs(3),
  };

  test.each([false, true])('a tool loop is answered and billed (streaming: %s)', async (stream) => {
    const usage = { inputTokens: 100, cacheReadTokens: 1_001, outputTokens: 10 };
    provider.script(
      inSteps({ toolCalls: [{ name: 'double', input: { n: 21 } }], usage }, { text: '42', usage }),
    );
    const result = stream ? streamText(call) : await generateText(call);

    expect(await result.text).toBe('42');
    expect(await result.usage).toMatchObject({
      inputTokens: 2_202,
      inputTokenDetails: { cacheReadTokens: 2_002 },
      outputTokens: 20,
    });
    expect(provider.requests[1]).toMatchObject({
      dialect,
      stream,
      key: 'made-up',
      system: 'Be brief.',
      prompt: 'Double 21.',
      tools: ['double'],
      toolResults: [{ name: 'double', output: 'is 42' }],
      step: 1,
    });
    // 300 + 300.3 + 150 micro-dollars a call, rounded up.
    expect(provider.tally()).toMatchObject({ calls: 2, tokens: 2_222, micros: 1_502n });
  });

  test('output stops at the cap', async () => {
    provider.script(() => ({ text: 'On and on', usage: { outputTokens: 5_000 } }));
    const result = await generateText({ ...call, maxOutputTokens: 50 });
    expect([result.finishReason, result.usage.outputTokens, provider.tally().outputTokens]).toEqual([
      'length',
      50,
      50,
    ]);
  });

  test('a refusal is free, and a dropped reply is not', async () => {
    provider.script(() => ({ fault: 'rate-limit' }));
    await expect(generateText(call)).rejects.toMatchObject({ statusCode: 429 });
    expect(provider.tally().calls).toBe(0);
    provider.script(() => ({ text: 'Lost', fault: 'dropped-stream' }));
    await expect(generateText(call)).rejects.toThrow(/process/);
    expect(provider.tally().calls).toBe(1);
  });
});
