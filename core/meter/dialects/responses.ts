import type { Usage } from '../../budgets/cost.ts';
import { checkFields, checkValue, fieldsOf, isGiven, listOf, outputCapIn, unpriced } from './dialect.ts';
import type { Dialect, Fields } from './dialect.ts';
import { checkTier, commonFields, extraForParts, standardTier, usageFrom } from './openai.ts';

const OUTPUT_TOKENS_DEFAULT = 16_384;
/** The provider adds the description of a tool that it defines and the caller runs. */
const DEFINED_TOOL_TOKENS_MAX = 5_000;

const known = new Set(
  `${commonFields} input instructions max_output_tokens text include truncation background client_metadata`.split(
    /\s+/,
  ),
);
const lastEvents = new Set<unknown>(['response.completed', 'response.incomplete', 'response.failed']);

function extraForTools(tools: unknown): number {
  let extra = 0;
  for (const { type, tools: inner, execution, environment } of listOf(tools)) {
    const isRunByCaller =
      type === 'local_shell' ||
      type === 'apply_patch' ||
      (type === 'shell' && fieldsOf(environment).type === 'local') ||
      (type === 'tool_search' && execution === 'client');
    if (type === 'namespace') extra += extraForTools(inner);
    else if (isRunByCaller) extra += DEFINED_TOOL_TOKENS_MAX;
    else if (type !== 'function' && type !== 'custom') throw unpriced("the provider's tool", type);
  }
  return extra;
}

function extraForItem({ type, role, content, output, tools }: Fields): number {
  if (type === 'item_reference' || (!isGiven(type) && !isGiven(role)))
    throw unpriced('input held by the provider');
  return (
    extraForParts(content) + (type === 'shell_call_output' ? 0 : extraForParts(output)) + extraForTools(tools)
  );
}

const usageOf = (reply: Fields): Usage | undefined => usageFrom(reply.usage, 'input', 'output');

export const responses: Dialect = {
  path: '/responses',
  kinds: ['openai', 'openai-compatible'],
  inspect(request) {
    checkFields(request, known);
    checkTier(request);
    checkValue(request, 'background', [false]);
    return {
      extraTokens: listOf(request.input).reduce(
        (sum, item) => sum + extraForItem(item),
        extraForTools(request.tools),
      ),
      outputTokens: outputCapIn(request, 'max_output_tokens') ?? OUTPUT_TOKENS_DEFAULT,
    };
  },
  // With nothing stored, no later request can stand for more input than it holds.
  prepare: (request, outputTokens, kind) => ({
    ...request,
    ...standardTier(kind),
    store: false,
    max_output_tokens: outputTokens,
  }),
  usageOf,
  readEvent(event, reading) {
    if (lastEvents.has(event.type))
      Object.assign(reading, { usage: usageOf(fieldsOf(event.response)), isFinal: true });
    return true;
  },
  isLast: (event) => lastEvents.has(event.type),
};
