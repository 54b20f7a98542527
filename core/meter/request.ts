import { Refusal } from '#base/errors.ts';
import { anthropicMessages } from './dialects/anthropic.ts';
import { chatCompletions } from './dialects/chat.ts';
import { isFields, type Dialect, type Fields } from './dialects/dialect.ts';
import { responses } from './dialects/responses.ts';
import type { InputBound } from './price.ts';

export const REQUEST_BYTES_MAX = 32_000_000;
const NESTING_MAX = 100;
const OUTPUT_TOKENS_MIN = 1_024;
/** For what a provider wraps around a request, such as its instructions on the use of tools. */
const FRAMING_TOKENS_MAX = 1_000;

/** It is free. */
export const COUNT_PATH = '/messages/count_tokens';
export const dialects = [anthropicMessages, chatCompletions, responses];

export interface ModelRequest {
  readonly path: string;
  readonly dialect: Dialect;
  readonly fields: Fields;
  readonly input: InputBound;
  readonly outputTokens: number;
  readonly outputTokensMin: number;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= NESTING_MAX || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function parse(body: string): Fields {
  if (Buffer.byteLength(body) > REQUEST_BYTES_MAX)
    throw new Refusal('too_large', `The request is larger than ${REQUEST_BYTES_MAX / 1e6} MB.`);
  let fields: unknown;
  try {
    fields = JSON.parse(body);
  } catch (error) {
    throw new Refusal('invalid_input', 'The body is not valid JSON.', { cause: error });
  }
  if (!isFields(fields)) throw new Refusal('invalid_input', 'The body must be a JSON object.');
  if (isTooDeep(fields))
    throw new Refusal('invalid_input', `The body is nested more than ${NESTING_MAX} deep.`);
  return fields;
}

/** Bounds what a request can cost. No tokenizer makes more tokens of a text than it has bytes. */
export function readRequest(method: string, pathname: string, body: string): ModelRequest {
  const isCount = pathname.endsWith(COUNT_PATH);
  const dialect = isCount ? anthropicMessages : dialects.find(({ path }) => pathname.endsWith(path));
  if (!dialect || method !== 'POST') {
    const paths = dialects.map(({ path }) => `/v1${path}`).join(', ');
    throw new Refusal('not_found', `The gateway takes only a POST to ${paths}.`);
  }
  const fields = parse(body);
  const { extraTokens, outputTokens, outputTokensMin = OUTPUT_TOKENS_MIN } = dialect.inspect(fields);
  const text = JSON.stringify(fields);
  return {
    path: isCount ? COUNT_PATH : dialect.path,
    dialect,
    fields,
    input: {
      tokensMax: Buffer.byteLength(text) + extraTokens + FRAMING_TOKENS_MAX,
      cachesForAnHour: text.includes('"ttl":"1h"'),
    },
    outputTokens,
    outputTokensMin: Math.min(outputTokens, outputTokensMin),
  };
}
