import type { z } from 'zod';
import { Refusal } from '#base/errors.ts';

const PROBLEMS_SHOWN_MAX = 5;
const NESTING_MAX = 20;
const VALUES_MAX = 20_000;

function placeOf(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, 80)}`,
  );
  return steps.join('').replace(/^\./, '');
}

function problemsOf(issue: z.core.$ZodIssue, within: readonly PropertyKey[]): string[] {
  const path = [...within, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => `${placeOf([...path, key])}: is not a known field`);
  }
  return [`${placeOf(path) || 'input'}: ${issue.message}`];
}

/** A schema describes every fault that it finds, so a list of a million faults would hold up the process. */
export function checkSize(given: unknown, within: readonly PropertyKey[]): void {
  let values = 0;
  const visit = (value: unknown, path: readonly PropertyKey[]): void => {
    if (typeof value !== 'object' || value === null) return;
    if (path.length >= NESTING_MAX) {
      throw invalidField(placeOf(path.slice(0, 1)), `is nested more than ${NESTING_MAX} deep`);
    }
    values += Array.isArray(value) ? value.length : Object.keys(value).length;
    if (values > VALUES_MAX) {
      throw invalidField(placeOf(path) || 'input', `takes the request past ${VALUES_MAX} values`);
    }
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      visit(inner, [...path, key]);
    }
  };
  visit(given, within);
}

/** The value that `given` stands for, or a refusal that names each bad field. `within` is where `given` lies. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  within: readonly PropertyKey[] = [],
): z.output<Schema> {
  checkSize(given, within);
  const result = schema.safeParse(given, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, within));
  const more =
    problems.length > PROBLEMS_SHOWN_MAX ? `; and ${problems.length - PROBLEMS_SHOWN_MAX} more` : '';
  throw new Refusal('invalid_input', problems.slice(0, PROBLEMS_SHOWN_MAX).join('; ') + more);
}

export function invalidField(field: string, problem: string): Refusal {
  return new Refusal('invalid_input', `${field}: ${problem}`);
}
