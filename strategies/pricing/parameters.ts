import type { Parameter, Parameters, ParameterValue, ParameterValues } from '../strategy.ts';
import { describeValue } from '../wording.ts';

export function defaultsOf(declared: Parameters = {}): ParameterValues {
  return Object.freeze(
    Object.fromEntries(Object.entries(declared).map(([name, each]) => [name, each.default])),
  );
}

/** What a value must be, when it is not. */
export function faultIn(parameter: Parameter, value: unknown): string | undefined {
  const { min = -Infinity, max = Infinity, integer, options } = parameter;
  if (typeof parameter.default === 'boolean') return typeof value === 'boolean' ? undefined : 'true or false';
  if (typeof parameter.default === 'string') {
    if (typeof value === 'string' && (options?.includes(value) ?? true)) return undefined;
    return options ? `one of ${options.join(', ')}` : 'text';
  }
  if (typeof value !== 'number' || !Number.isFinite(value)) return 'a number';
  if (integer && !Number.isInteger(value)) return 'a whole number';
  return value < min ? `at least ${min}` : value > max ? `at most ${max}` : undefined;
}

/** A command line gives every value as text. */
function fromText(parameter: Parameter, value: ParameterValue): ParameterValue {
  if (typeof value !== 'string' || typeof parameter.default === 'string') return value;
  if (value === 'true' || value === 'false') return value === 'true';
  return value.trim() === '' || Number.isNaN(Number(value)) ? value : Number(value);
}

/** The defaults with the given values in their place, or a sentence that says which is wrong. */
export function parametersOrFault(
  declared: Parameters | undefined,
  given: ParameterValues,
): ParameterValues | string {
  const parameters = new Map(Object.entries(declared ?? {}));
  const values = { ...defaultsOf(declared) };
  for (const [name, raw] of Object.entries(given)) {
    const parameter = parameters.get(name);
    if (!parameter) {
      const has = parameters.size === 0 ? 'none' : [...parameters.keys()].join(', ');
      return `The strategy has no parameter ${describeValue(name)}. It has ${has}.`;
    }
    values[name] = fromText(parameter, raw);
    const wanted = faultIn(parameter, values[name]);
    if (wanted) return `The parameter ${name} must be ${wanted}, and is ${describeValue(raw)}.`;
  }
  return Object.freeze(values);
}
