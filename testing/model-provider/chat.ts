import { z } from 'zod';
import { textOf, type Answer, type Dialect, type StreamEvent, type Turn, type Usage } from './exchange.ts';

const Named = z.object({ name: z.string() });
const Message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.unknown().optional(),
  tool_call_id: z.string().default(''),
  tool_calls: z.array(z.object({ id: z.string(), function: Named })).default([]),
});
const Body = z.object({
  messages: z.array(Message),
  tools: z.array(z.object({ function: Named })).default([]),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
});
const AsksForUsage = z.object({ stream_options: z.object({ include_usage: z.literal(true) }) });

function turnsOf(message: z.infer<typeof Message>): Turn[] {
  const text = textOf(message.content);
  if (message.role === 'tool') return [{ role: 'result', id: message.tool_call_id, output: text }];
  return [
    { role: message.role === 'developer' ? 'system' : message.role, text },
    ...message.tool_calls.map((call): Turn => ({ role: 'call', id: call.id, name: call.function.name })),
  ];
}

function usageOf(usage: Usage): unknown {
  const promptTokens = usage.inputTokens + usage.cacheReadTokens;
  return {
    prompt_tokens: promptTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: promptTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  };
}

function finishReasonOf({ isCutShort, calls }: Answer): string {
  if (isCutShort) return 'length';
  return calls.length > 0 ? 'tool_calls' : 'stop';
}

const callsOf = ({ calls }: Answer): object[] =>
  calls.map(({ id, name, json }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: json },
  }));

export const chat: Dialect = {
  name: 'chat',
  read(given) {
    const body = Body.parse(given);
    return {
      turns: body.messages.flatMap(turnsOf),
      tools: body.tools.map((tool) => tool.function.name),
      maxOutputTokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    };
  },
  whole: (answer, { model }) => ({
    id: `chatcmpl-${answer.id}`,
    object: 'chat.completion',
    created: 0,
    model,
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          content: answer.text || null,
          ...(answer.calls.length > 0 && { tool_calls: callsOf(answer) }),
        },
        finish_reason: finishReasonOf(answer),
      },
    ],
    usage: usageOf(answer.usage),
  }),
  stream(answer, { model, body }) {
    const chunk = (fields: object): StreamEvent => ({
      data: { id: `chatcmpl-${answer.id}`, object: 'chat.completion.chunk', created: 0, model, ...fields },
    });
    const delta = (fields: object, finishReason: string | null = null): StreamEvent =>
      chunk({ choices: [{ index: 0, delta: fields, finish_reason: finishReason }] });
    return {
      opening: [
        delta({ role: 'assistant', content: answer.text }),
        ...callsOf(answer).map((call) => delta({ tool_calls: [call] })),
      ],
      closing: [
        delta({}, finishReasonOf(answer)),
        // As at OpenAI, a stream tells its usage only when asked to.
        ...(AsksForUsage.safeParse(body).success
          ? [chunk({ choices: [], usage: usageOf(answer.usage) })]
          : []),
        { data: '[DONE]' },
      ],
    };
  },
  error: (type, message) => ({ error: { type, message, param: null, code: null } }),
};
