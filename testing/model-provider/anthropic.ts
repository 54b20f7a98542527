import { z } from 'zod';
import { named, textOf, type Answer, type Dialect, type Turn, type Usage } from './exchange.ts';

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().default(''),
  name: z.string().default(''),
  tool_use_id: z.string().default(''),
  content: z.unknown().optional(),
});
const Message = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.string().or(z.array(Block)),
});
const Body = z.object({
  system: z.unknown().optional(),
  messages: z.array(Message),
  tools: z.array(z.object({ name: z.string() })).default([]),
  max_tokens: z.int().positive(),
});

function turnsOf({ role, content }: z.infer<typeof Message>): Turn[] {
  if (typeof content === 'string') return [{ role, text: content }];
  return content.map((block): Turn => {
    if (block.type === 'tool_use') return { role: 'call', id: block.id, name: block.name };
    if (block.type === 'tool_result')
      return { role: 'result', id: block.tool_use_id, output: textOf(block.content) };
    return { role, text: block.text ?? '' };
  });
}

const usageOf = (usage: Usage): Record<string, number> => ({
  input_tokens: usage.inputTokens,
  cache_read_input_tokens: usage.cacheReadTokens,
  cache_creation_input_tokens: usage.cacheWriteTokens,
  output_tokens: usage.outputTokens,
});

function stopReasonOf({ isCutShort, calls }: Answer): string {
  if (isCutShort) return 'max_tokens';
  return calls.length > 0 ? 'tool_use' : 'end_turn';
}

function inputOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

export const anthropic: Dialect = {
  name: 'anthropic',
  read(given) {
    const body = Body.parse(given);
    return {
      turns: [{ role: 'system', text: textOf(body.system) }, ...body.messages.flatMap(turnsOf)],
      tools: body.tools.map(({ name }) => name),
      maxOutputTokens: body.max_tokens,
    };
  },
  whole: (answer, { model }) => ({
    id: `msg_${answer.id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(answer.text ? [{ type: 'text', text: answer.text }] : []),
      ...answer.calls.map(({ id, name, json }) => ({ type: 'tool_use', id, name, input: inputOf(json) })),
    ],
    stop_reason: stopReasonOf(answer),
    stop_sequence: null,
    usage: usageOf(answer.usage),
  }),
  stream(answer, { model }) {
    const { text, calls, usage } = answer;
    const blocks = [
      ...(text ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }] : []),
      ...calls.map(({ id, name, json }) => ({
        start: { type: 'tool_use', id, name, input: {} },
        delta: { type: 'input_json_delta', partial_json: json },
      })),
    ];
    const message = { id: `msg_${answer.id}`, type: 'message', role: 'assistant', model, content: [] };
    return {
      opening: [
        named({
          type: 'message_start',
          message: { ...message, stop_reason: null, usage: usageOf({ ...usage, outputTokens: 1 }) },
        }),
        ...blocks.flatMap(({ start, delta }, index) => [
          named({ type: 'content_block_start', index, content_block: start }),
          named({ type: 'content_block_delta', index, delta }),
          named({ type: 'content_block_stop', index }),
        ]),
      ],
      closing: [
        named({
          type: 'message_delta',
          delta: { stop_reason: stopReasonOf(answer), stop_sequence: null },
          usage: { output_tokens: usage.outputTokens },
        }),
        named({ type: 'message_stop' }),
      ],
    };
  },
  error: (type, message) => ({ type: 'error', error: { type, message } }),
};
