import { expect, test } from 'vitest';
import { anthropicMessages } from './dialects/anthropic.ts';
import { chatCompletions } from './dialects/chat.ts';
import type { Reading } from './dialects/dialect.ts';
import { responses } from './dialects/responses.ts';
import { readRequest } from './request.ts';

const [MESSAGES, CHAT, RESPONSES] = ['/v1/messages', '/v1/chat/completions', '/v1/responses'];
const read = (path: string, body: unknown) => readRequest('POST', path, JSON.stringify(body));
const saying = (...content: object[]) => [{ role: 'user', content }];

test.each([
  [MESSAGES, { tools: [{ type: 'web_search_20250305' }] }, 'web_search'],
  [MESSAGES, { mcp_servers: [] }, 'mcp_servers'],
  [MESSAGES, { speed: 'fast' }, 'speed'],
  [MESSAGES, { inference_geo: 'us' }, 'inference_geo'],
  [MESSAGES, { context_management: { edits: [{ type: 'compact_20260112' }] } }, 'compact'],
  [MESSAGES, { messages: saying({ type: 'document', source: { type: 'base64', data: 'AA' } }) }, 'document'],
  [
    MESSAGES,
    { messages: saying({ type: 'tool_result', content: [{ type: 'image', source: { type: 'url' } }] }) },
    'image',
  ],
  [MESSAGES, { max_tokens: '5' }, 'max_tokens: '],
  [MESSAGES, { max_tokens: -1 }, 'max_tokens: '],
  [CHAT, { n: 2 }, 'n 2'],
  [CHAT, { service_tier: 'priority' }, 'priority'],
  [CHAT, { web_search_options: {} }, 'web_search_options'],
  [CHAT, { prediction: {} }, 'prediction'],
  [CHAT, { models: ['a-dearer-fallback'] }, 'models'],
  [CHAT, { messages: saying({ type: 'input_audio' }) }, 'input_audio'],
  [
    CHAT,
    { messages: saying({ type: 'image_url', image_url: { url: 'https://example.invalid/a.png' } }) },
    'image',
  ],
  [RESPONSES, { previous_response_id: 'resp_1' }, 'previous_response_id'],
  [RESPONSES, { conversation: 'conv_1' }, 'conversation'],
  [RESPONSES, { background: true }, 'background'],
  [RESPONSES, { input: [{ id: 'msg_1' }] }, 'held by the provider'],
  [RESPONSES, { input: [{ type: 'item_reference', id: 'msg_1' }] }, 'held by the provider'],
  [RESPONSES, { input: [{ type: 'function_call_output', output: [{ type: 'input_file' }] }] }, 'input_file'],
  [RESPONSES, { tools: [{ type: 'namespace', tools: [{ type: 'code_interpreter' }] }] }, 'code_interpreter'],
  [RESPONSES, { tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }, 'shell'],
  [RESPONSES, [], 'a JSON object'],
  [RESPONSES, { metadata: JSON.parse('['.repeat(200) + ']'.repeat(200)) }, 'nested'],
])('%s refuses case %#', (path, body, words) => {
  expect(() => read(path, body)).toThrow(words);
});

test("input is bounded by a request's bytes, and an image by an allowance whatever its size", () => {
  const bound = (body: object) => read(MESSAGES, body).input;
  expect(bound({ system: '👋'.repeat(100) }).tokensMax - bound({ system: '' }).tokensMax).toBe(400);
  const withImage = (data: string) =>
    bound({ messages: saying({ type: 'image', source: { type: 'base64', data } }) });
  expect(withImage('A'.repeat(1e6))).toEqual(withImage('A'));
  expect(withImage('A').tokensMax).toBeGreaterThan(8_000);
  expect(bound({ cache_control: { type: 'ephemeral', ttl: '1h' } }).cachesForAnHour).toBe(true);
  expect(bound({ system: '"ttl":"1h"' }).cachesForAnHour).toBe(false);
});

test('what is sent has one output cap, the standard tier, and a thinking budget below the cap', () => {
  const both = { max_tokens: 9_000, max_completion_tokens: 9_000 };
  expect(chatCompletions.prepare(both, 50, 'openai')).toEqual({
    max_completion_tokens: 50,
    service_tier: 'default',
  });
  expect(chatCompletions.prepare(both, 50, 'openai-compatible')).toEqual({ max_tokens: 50 });
  expect(responses.prepare({ store: true }, 50, 'openai-compatible')).toEqual({
    store: false,
    max_output_tokens: 50,
  });
  const thinking = { max_tokens: 32_000, thinking: { type: 'enabled', budget_tokens: 31_999 } };
  expect(anthropicMessages.prepare(thinking, 32_000, 'anthropic')).toEqual(thinking);
  expect(anthropicMessages.prepare(thinking, read(MESSAGES, thinking).outputTokensMin, 'anthropic')).toEqual({
    max_tokens: 2_048,
    thinking: { type: 'enabled', budget_tokens: 1_024 },
  });
});

test("a stream's last usage keeps what its first said of the caches", () => {
  const reading: Reading = { isFinal: false };
  const usage = {
    input_tokens: 5,
    output_tokens: 1,
    cache_creation_input_tokens: 30,
    cache_read_input_tokens: 7,
  };
  const start = { usage: { ...usage, cache_creation: { ephemeral_1h_input_tokens: 20 } } };
  anthropicMessages.readEvent({ type: 'message_start', message: start }, reading, {});
  expect(reading.isFinal).toBe(false);
  const delta = { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 9 } };
  anthropicMessages.readEvent(delta, reading, {});
  expect(reading).toEqual({
    isFinal: true,
    usage: { input: 5, cacheRead: 7, cacheWrite: 10, cacheWriteHour: 20, output: 9 },
  });
});

test('a usage of zeros is unknown, not free', () => {
  expect(chatCompletions.usageOf({ usage: { prompt_tokens: 0, completion_tokens: 0 } })).toBeUndefined();
});
