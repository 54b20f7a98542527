import { z } from 'zod';
import { formatCash, formatPrice, formatRate, formatSize, ONE } from '#base/money/index.ts';
import { parseDecimal, tryParseDecimal } from '#base/money/index.ts';

// Each codec's input side is the wire and its output side the exact value, so handlers never see decimal text.

type DecimalField = z.ZodCodec<z.ZodString, z.ZodNumber>;

function decimal(format: (millionths: number) => string, example: string, value = z.number()): DecimalField {
  const error = `must be a decimal string with at most six decimals, such as "${example}"`;
  const wire = z
    .string({ error: (issue) => (issue.input === undefined ? undefined : error) })
    .refine((given) => tryParseDecimal(given) !== undefined, { error })
    .meta({ examples: [example] });
  return z.codec(wire, value, { decode: parseDecimal, encode: format });
}

const BILLION = 1e9 * ONE;
const between = (min: number, max: number, words: string): z.ZodNumber =>
  z.number().min(min, `must be ${words}`).max(max, `must be ${words}`);

export const cash = decimal(formatCash, '120.50');
export const price = decimal(formatPrice, '0.47');
export const size = decimal(formatSize, '100');
export const rate = decimal(formatRate, '0.05');

export const cashInput = decimal(formatCash, '120.50', between(0, BILLION, 'from 0 to 1000000000'));
export const priceInput = decimal(formatPrice, '0.47', between(1, ONE - 1, 'above 0 and below 1'));
export const sizeInput = decimal(formatSize, '100', between(1, BILLION, 'above 0 and at most 1000000000'));
export const shareInput = decimal(formatRate, '0.05', between(0, ONE, 'a share from 0 to 1'));

const isoText = z.iso.datetime({
  offset: true,
  error: 'must be an ISO 8601 time, such as "2026-03-18T19:30:00Z"',
});

export const time = z.codec(isoText, z.date(), {
  decode: (given) => new Date(given),
  encode: (date) => date.toISOString(),
});

export const id = z
  .guid({ error: (issue) => (issue.input === undefined ? undefined : 'must be an id') })
  .toLowerCase();

/** Text that Postgres can store and give back unchanged. */
export function text(lengthMax: number): z.ZodString {
  return z
    .string()
    .max(lengthMax, `must be at most ${lengthMax} characters`)
    .refine(
      (given) => !given.includes('\0') && given.isWellFormed(),
      'must be valid text with no NUL character',
    );
}

export function requiredText(lengthMax: number): z.ZodString {
  return text(lengthMax).refine((given) => given.trim() !== '', 'must not be blank');
}

export const name = requiredText(200);
export const longText = text(100_000);

export const clientId = requiredText(200).describe(
  'Chosen by the caller. Repeating a request with the same one gives the first result and changes nothing.',
);
