import type { z } from 'zod';
import { Refusal } from '#base/errors.ts';

const PROBLEMS_SHOWN_MAX = 5;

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

/** The value that `given` stands for, or a refusal that names each bad field. `within` is where `given` lies. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  within: readonly PropertyKey[] = [],
): z.output<Schema> {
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
