import { z } from 'zod';
import { chat } from './chat.ts';
import { named, textOf, type Answer, type Dialect, type StreamEvent, type Turn } from './exchange.ts';

const Item = z.object({
  type: z.string().default('message'),
  role: z.enum(['system', 'developer', 'user', 'assistant']).default('assistant'),
  content: z.unknown().optional(),
  call_id: z.string().default(''),
  name: z.string().default(''),
  output: z.unknown().optional(),
});
const Tool = z.object({
  type: z.string(),
  name: z.string().optional(),
  tools: z.array(z.object({ name: z.string() })).optional(),
});
const Body = z.object({
  instructions: z.string().nullish(),
  input: z.string().or(z.array(Item)),
  tools: z.array(Tool).default([]),
  max_output_tokens: z.int().positive().nullish(),
});

function turnOf(item: z.infer<typeof Item>): Turn {
  if (item.type.endsWith('_call')) return { role: 'call', id: item.call_id, name: item.name };
  if (item.type.endsWith('_call_output'))
    return { role: 'result', id: item.call_id, output: textOf(item.output) };
  return { role: item.role === 'developer' ? 'system' : item.role, text: textOf(item.content) };
}

const namesOf = ({ type, name = type, tools }: z.infer<typeof Tool>): string[] =>
  tools?.map((tool) => `${name}.${tool.name}`) ?? [name];

interface Output {
  readonly item: object;
  readonly emptied: object;
  readonly delta: { readonly type: string; readonly [field: string]: unknown };
}

function outputsOf({ id, text, calls }: Answer): Output[] {
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant' };
  const said: Output = {
    item: { ...message, status: 'completed', content: [{ type: 'output_text', text, annotations: [] }] },
    emptied: { ...message, status: 'in_progress', content: [] },
    delta: { type: 'response.output_text.delta', item_id: message.id, content_index: 0, delta: text },
  };
  const called = calls.map((call): Output => {
    const [name, namespace] = call.name.split('.').toReversed();
    const item = { id: `fc_${call.id}`, type: 'function_call', call_id: call.id, name, namespace };
    if (call.freeform !== undefined) {
      const custom = { ...item, type: 'custom_tool_call' };
      return {
        item: { ...custom, status: 'completed', input: call.freeform },
        emptied: { ...custom, status: 'in_progress', input: '' },
        delta: { type: 'response.custom_tool_call_input.delta', item_id: item.id, delta: call.freeform },
      };
    }
    return {
      item: { ...item, status: 'completed', arguments: call.json },
      emptied: { ...item, status: 'in_progress', arguments: '' },
      delta: { type: 'response.function_call_arguments.delta', item_id: item.id, delta: call.json },
    };
  });
  return text ? [said, ...called] : called;
}

function responseOf(answer: Answer, model: string): object {
  const { inputTokens, cacheReadTokens, outputTokens, reasoningTokens } = answer.usage;
  return {
    id: `resp_${answer.id}`,
    object: 'response',
    created_at: 0,
    model,
    status: answer.isCutShort ? 'incomplete' : 'completed',
    incomplete_details: answer.isCutShort ? { reason: 'max_output_tokens' } : null,
    output: outputsOf(answer).map(({ item }) => item),
    usage: {
      input_tokens: inputTokens + cacheReadTokens,
      input_tokens_details: { cached_tokens: cacheReadTokens },
      output_tokens: outputTokens,
      output_tokens_details: { reasoning_tokens: reasoningTokens },
      total_tokens: inputTokens + cacheReadTokens + outputTokens,
    },
  };
}

export const responses: Dialect = {
  name: 'responses',
  read(given) {
    const { instructions, input, tools, max_output_tokens: maxOutputTokens } = Body.parse(given);
    const said: Turn[] = typeof input === 'string' ? [{ role: 'user', text: input }] : input.map(turnOf);
    return {
      turns: [{ role: 'system', text: instructions ?? '' }, ...said],
      tools: tools.flatMap(namesOf),
      maxOutputTokens: maxOutputTokens ?? undefined,
    };
  },
  whole: (answer, { model }) => responseOf(answer, model),
  stream(answer, { model }) {
    const response = responseOf(answer, model);
    const begun = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
    const outputs = outputsOf(answer).flatMap(({ item, emptied, delta }, index): StreamEvent[] => [
      named({ type: 'response.output_item.added', output_index: index, item: emptied }),
      named({ ...delta, output_index: index }),
      named({ type: 'response.output_item.done', output_index: index, item }),
    ]);
    return {
      opening: [named({ type: 'response.created', response: begun }), ...outputs],
      closing: [named({ type: answer.isCutShort ? 'response.incomplete' : 'response.completed', response })],
    };
  },
  error: (type, message) => chat.error(type, message),
};
