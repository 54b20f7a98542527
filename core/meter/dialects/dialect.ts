import { Refusal } from '#base/errors.ts';
import type { Usage } from '../../budgets/cost.ts';
import type { Provider } from '../providers.ts';

export type Fields = Record<string, unknown>;

/** What a request asks for, as far as its cost goes. */
export interface Demand {
  /** Input tokens that the request's bytes do not bound, such as those of an image, less the bytes that are not text. */
  readonly extraTokens: number;
  readonly outputTokens: number;
  /** A cap below this would only buy a reply that is cut short. */
  readonly outputTokensMin?: number;
}

/** What a reply has said of its cost so far. */
export interface Reading {
  usage?: Usage | undefined;
  /** Until then the count of output tokens may still grow. */
  isFinal: boolean;
}

/** One of the providers' APIs. It ends here: the rest of the meter sees only demands and usage. */
export interface Dialect {
  readonly path: string;
  readonly kinds: readonly Provider['kind'][];
  /** Refuses whatever could cost more than tokens at the model's price. */
  inspect(request: Fields): Demand;
  /** The request as it is sent: capped, and made to report its usage. */
  prepare(request: Fields, outputTokens: number, kind: Provider['kind']): Fields;
  usageOf(reply: Fields): Usage | undefined;
  /** Adds an event of a stream to the reading, and says whether the caller gets it. */
  readEvent(event: Fields, reading: Reading, request: Fields): boolean;
  /** Whether a caller may take the stream for finished once it has this event. */
  isLast(event: Fields): boolean;
}

/** The data of the event that ends a chat stream. It is not JSON, and is read as an event of this type. */
export const DONE = '[DONE]';

const OUTPUT_TOKENS_MAX = 1_000_000;
const COUNT_MAX = 100_000_000;

export const isFields = (given: unknown): given is Fields =>
  typeof given === 'object' && given !== null && !Array.isArray(given);

export const fieldsOf = (given: unknown): Fields => (isFields(given) ? given : {});

export const listOf = (given: unknown): Fields[] => (Array.isArray(given) ? given.filter(isFields) : []);

export const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

export function unpriced(what: string, value?: unknown): Refusal {
  const named = value === undefined ? what : `${what} ${JSON.stringify(value).slice(0, 80)}`;
  return new Refusal(
    'invalid_input',
    `Vigil cannot know the cost of ${named} in advance, so it refuses the call.`,
  );
}

/** A field that is not known may be a new way to be charged. */
export function checkFields(request: Fields, known: ReadonlySet<string>): void {
  for (const [field, value] of Object.entries(request))
    if (isGiven(value) && !known.has(field)) throw unpriced('the field', field);
}

export function checkValue(request: Fields, field: string, allowed: readonly unknown[]): void {
  if (isGiven(request[field]) && !allowed.includes(request[field])) throw unpriced(field, request[field]);
}

export function outputCapIn(request: Fields, field: string): number | undefined {
  const cap = request[field];
  if (!isGiven(cap)) return undefined;
  if (typeof cap === 'number' && Number.isInteger(cap) && cap >= 1) return Math.min(cap, OUTPUT_TOKENS_MAX);
  throw new Refusal('invalid_input', `${field}: must be a whole number above zero`);
}

/** A count that is missing or makes no sense is unknown, never zero. */
export function countIn(given: unknown): number | undefined {
  return typeof given === 'number' && Number.isInteger(given) && given >= 0 && given <= COUNT_MAX
    ? given
    : undefined;
}
