import type { Usage } from '../../budgets/cost.ts';
import type { Provider } from '../providers.ts';
import { checkValue, countIn, fieldsOf, listOf, unpriced, type Fields } from './dialect.ts';

// What chat completions and responses have in common.

/** The small models count an image as many times more tokens than the large ones do. */
const IMAGE_TOKENS_MAX = 50_000;

export const commonFields = `model stream stream_options tools tool_choice parallel_tool_calls temperature top_p
  top_logprobs metadata user safety_identifier store service_tier reasoning prompt_cache_key prompt_cache_retention`;

export function checkTier(request: Fields): void {
  checkValue(request, 'service_tier', ['auto', 'default']);
}

/** Left to itself, OpenAI uses the tier set for the account, which may be a dearer one. */
export const standardTier = (kind: Provider['kind']): Fields =>
  kind === 'openai' ? { service_tier: 'default' } : {};

export function extraForParts(parts: unknown): number {
  let extra = 0;
  for (const { type, image_url: image } of listOf(parts)) {
    if (type === 'image_url' || type === 'input_image') {
      const url = typeof image === 'string' ? image : fieldsOf(image).url;
      if (typeof url !== 'string' || !url.startsWith('data:image/'))
        throw unpriced('an image that is not in the request');
      extra += IMAGE_TOKENS_MAX - url.length;
    } else if (typeof type !== 'string' || !/(^|_)(text|refusal)$/.test(type)) {
      throw unpriced('content of the type', type ?? null);
    }
  }
  return extra;
}

export function usageFrom(given: unknown, inputName: string, outputName: string): Usage | undefined {
  const usage = fieldsOf(given);
  const input = countIn(usage[`${inputName}_tokens`]);
  const output = countIn(usage[`${outputName}_tokens`]);
  // No call has no input: some servers send zeros when they have not counted.
  if (!input || output === undefined) return undefined;
  const details = fieldsOf(usage[`${inputName}_tokens_details`]);
  const cacheRead = Math.min(input, countIn(details.cached_tokens) ?? 0);
  const cacheWrite = Math.min(input - cacheRead, countIn(details.cache_write_tokens) ?? 0);
  return {
    input: input - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    cacheWriteHour: 0,
    // Some servers count reasoning only in the total.
    output: Math.max(output, (countIn(usage.total_tokens) ?? 0) - input),
  };
}
