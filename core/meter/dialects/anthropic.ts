import type { Usage } from '../../budgets/cost.ts';
import {
  checkFields,
  checkValue,
  countIn,
  fieldsOf,
  isGiven,
  listOf,
  outputCapIn,
  unpriced,
} from './dialect.ts';
import type { Dialect, Fields } from './dialect.ts';

const OUTPUT_TOKENS_DEFAULT = 8_192;
const THINKING_TOKENS_MIN = 1_024;
/** Larger images are scaled down by the provider. */
const IMAGE_TOKENS_MAX = 8_000;
/** The provider adds the description of a tool that it defines and the caller runs. */
const DEFINED_TOOL_TOKENS_MAX = 5_000;

const known = new Set(
  `model messages system max_tokens stream tools tool_choice temperature top_p top_k stop_sequences metadata
  thinking output_config output_format cache_control context_management service_tier speed inference_geo`.split(
    /\s+/,
  ),
);

function extraForTool({ type }: Fields): number {
  if (!isGiven(type) || type === 'custom') return 0;
  if (typeof type === 'string' && /^(bash|text_editor|memory|computer)_\d+$/.test(type))
    return DEFINED_TOOL_TOKENS_MAX;
  throw unpriced("the provider's tool", type);
}

function extraForContent(content: unknown): number {
  let extra = 0;
  for (const block of listOf(content)) {
    const source = fieldsOf(block.source);
    if (block.type === 'image' && source.type === 'base64' && typeof source.data === 'string')
      extra += IMAGE_TOKENS_MAX - source.data.length;
    else if (block.type === 'image') throw unpriced('an image that is not in the request');
    else if (block.type === 'container_upload') throw unpriced('a file held by the provider');
    else if (block.type === 'document' && source.type !== 'text' && source.type !== 'content')
      throw unpriced('a document that is not plain text');
    else extra += extraForContent(block.content) + extraForContent(source.content);
  }
  return extra;
}

/** Later events repeat or leave out what earlier ones have said. */
function usageFrom(given: unknown, earlier?: Usage): Usage | undefined {
  const usage = fieldsOf(given);
  const input = countIn(usage.input_tokens) ?? earlier?.input;
  const output = countIn(usage.output_tokens);
  if (input === undefined || output === undefined) return undefined;
  const written =
    countIn(usage.cache_creation_input_tokens) ?? (earlier ? earlier.cacheWrite + earlier.cacheWriteHour : 0);
  const forAnHour =
    countIn(fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens) ?? earlier?.cacheWriteHour ?? 0;
  return {
    input,
    cacheRead: countIn(usage.cache_read_input_tokens) ?? earlier?.cacheRead ?? 0,
    cacheWrite: Math.max(0, written - forAnHour),
    cacheWriteHour: forAnHour,
    output,
  };
}

const thinkingBudgetOf = (request: Fields): number | undefined =>
  countIn(fieldsOf(request.thinking).budget_tokens);

export const anthropicMessages: Dialect = {
  path: '/messages',
  kinds: ['anthropic'],
  inspect(request) {
    checkFields(request, known);
    checkValue(request, 'service_tier', ['auto', 'standard_only']);
    checkValue(request, 'speed', ['standard']);
    checkValue(request, 'inference_geo', ['global']);
    // Compaction is a second call to the model, which the output cap does not bound.
    for (const { type } of listOf(fieldsOf(request.context_management).edits))
      if (typeof type !== 'string' || !type.startsWith('clear_')) throw unpriced('the context edit', type);
    const forTools = listOf(request.tools).reduce((sum, tool) => sum + extraForTool(tool), 0);
    return {
      extraTokens: forTools + extraForContent(request.messages) + extraForContent(request.system),
      outputTokens: outputCapIn(request, 'max_tokens') ?? OUTPUT_TOKENS_DEFAULT,
      outputTokensMin: thinkingBudgetOf(request) === undefined ? undefined : 2 * THINKING_TOKENS_MIN,
    };
  },
  prepare(request, outputTokens) {
    const capped = { ...request, max_tokens: outputTokens };
    if ((thinkingBudgetOf(request) ?? 0) < outputTokens) return capped;
    // The provider refuses a thinking budget that is not below the cap.
    const budget = Math.max(THINKING_TOKENS_MIN, outputTokens - THINKING_TOKENS_MIN);
    return { ...capped, thinking: { ...fieldsOf(request.thinking), budget_tokens: budget } };
  },
  usageOf: (reply) => usageFrom(reply.usage),
  readEvent(event, reading) {
    if (event.type === 'message_start') reading.usage = usageFrom(fieldsOf(event.message).usage);
    const last = event.type === 'message_delta' ? usageFrom(event.usage, reading.usage) : undefined;
    if (last) Object.assign(reading, { usage: last, isFinal: isGiven(fieldsOf(event.delta).stop_reason) });
    return true;
  },
  isLast: (event) => event.type === 'message_stop' || event.type === 'error',
};
