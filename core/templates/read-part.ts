import type { z } from 'zod';
import { checkSize, validate } from '../actions/validate.ts';

type Holder = Record<PropertyKey, unknown>;

/** As `validate`, but for a file that a person wrote: `10000` and `"10000"` are alike, and a field left empty is left out. */
export function readPart<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  within: readonly PropertyKey[] = [],
): z.output<Schema> {
  checkSize(given, within);
  const mended = structuredClone(given);
  for (const issue of schema.safeParse(given).error?.issues ?? []) {
    const field = issue.path.at(-1);
    const holder = issue.path
      .slice(0, -1)
      .reduce((outer, step) => outer?.[step] as Holder | undefined, mended as Holder | undefined);
    if (issue.code !== 'invalid_type' || field === undefined || !holder) continue;
    if (issue.expected === 'string' && typeof holder[field] === 'number')
      holder[field] = String(holder[field]);
    else if (
      issue.expected === 'number' &&
      typeof holder[field] === 'string' &&
      /^-?\d+(\.\d+)?$/.test(holder[field])
    )
      holder[field] = Number(holder[field]);
    else if (holder[field] === null && !Array.isArray(holder)) delete holder[field];
  }
  return validate(schema, mended, within);
}
