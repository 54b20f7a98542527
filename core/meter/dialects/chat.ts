import type { Usage } from '../../budgets/cost.ts';
import {
  checkFields,
  checkValue,
  DONE,
  fieldsOf,
  isGiven,
  listOf,
  outputCapIn,
  unpriced,
} from './dialect.ts';
import type { Dialect, Fields } from './dialect.ts';
import { checkTier, commonFields, extraForParts, standardTier, usageFrom } from './openai.ts';

const OUTPUT_TOKENS_DEFAULT = 8_192;

const known = new Set(
  `${commonFields} messages max_tokens max_completion_tokens n stop seed logprobs logit_bias response_format
  frequency_penalty presence_penalty reasoning_effort verbosity functions function_call
  top_k min_p repetition_penalty thinking`.split(/\s+/),
);

const usageOf = (reply: Fields): Usage | undefined => usageFrom(reply.usage, 'prompt', 'completion');

export const chatCompletions: Dialect = {
  path: '/chat/completions',
  kinds: ['openai', 'openai-compatible'],
  inspect(request) {
    checkFields(request, known);
    checkTier(request);
    checkValue(request, 'n', [1]);
    for (const { type } of listOf(request.tools))
      if (type !== 'function' && type !== 'custom') throw unpriced("the provider's tool", type);
    const messages = listOf(request.messages);
    if (messages.some(({ audio }) => isGiven(audio))) throw unpriced('audio');
    return {
      extraTokens: messages.reduce((sum, { content }) => sum + extraForParts(content), 0),
      outputTokens:
        outputCapIn(request, 'max_completion_tokens') ??
        outputCapIn(request, 'max_tokens') ??
        OUTPUT_TOKENS_DEFAULT,
    };
  },
  prepare({ max_tokens: _old, max_completion_tokens: _new, ...request }, outputTokens, kind) {
    // OpenAI's reasoning models take only the newer name, and other servers may ignore it.
    const cap = kind === 'openai' ? 'max_completion_tokens' : 'max_tokens';
    const options = { stream_options: { ...fieldsOf(request.stream_options), include_usage: true } };
    return {
      ...request,
      ...standardTier(kind),
      ...(request.stream === true && options),
      [cap]: outputTokens,
    };
  },
  usageOf,
  readEvent(event, reading, request) {
    if (event.type === DONE) reading.isFinal = true;
    const usage = usageOf(event);
    if (!usage) return true;
    const choices = listOf(event.choices);
    // Some servers send a running count with every chunk.
    Object.assign(reading, { usage, isFinal: choices.every((choice) => isGiven(choice.finish_reason)) });
    // A caller that did not ask for usage does not expect a chunk with no choice.
    return choices.length > 0 || fieldsOf(request.stream_options).include_usage === true;
  },
  isLast: (event) => event.type === DONE,
};
