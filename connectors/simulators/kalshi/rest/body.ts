import { rejection, unparsable } from '../errors.ts';

/** A JSON object of a request. A field of the wrong type is refused as Kalshi's parser refuses it. */
export class Body {
  readonly #fields: ReadonlyMap<string, unknown>;

  constructor(value: unknown) {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw unparsable('json: expected an object');
    this.#fields = new Map(Object.entries(value).filter(([, field]) => field !== null));
  }

  static parse(text: string): Body {
    try {
      return new Body(JSON.parse(text));
    } catch (error) {
      throw error instanceof SyntaxError ? unparsable('json: invalid syntax') : error;
    }
  }

  text(name: string): string | undefined {
    const value = this.#fields.get(name);
    if (value === undefined || typeof value === 'string') return value;
    throw this.#mistyped(name, 'string');
  }

  flag(name: string): boolean {
    const value = this.#fields.get(name) ?? false;
    if (typeof value === 'boolean') return value;
    throw this.#mistyped(name, 'bool');
  }

  integer(name: string, min = 0, max = Number.MAX_SAFE_INTEGER): number | undefined {
    const value = this.#fields.get(name);
    if (value === undefined) return undefined;
    if (typeof value !== 'number' || !Number.isInteger(value)) throw this.#mistyped(name, 'int');
    if (value < min || value > max) throw rejection(400, 'invalid_parameters', `${name} is out of range`);
    return value;
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = required(name, this.text(name));
    const choice = choices.find((each) => each === text);
    if (!choice) throw rejection(400, 'invalid_parameters', `${name} must be one of ${choices.join(', ')}`);
    return choice;
  }

  object(name: string): Body | undefined {
    return this.#fields.has(name) ? new Body(this.#fields.get(name)) : undefined;
  }

  objects(name: string): Body[] {
    required(name, this.#fields.get(name));
    return this.#list(name).map((entry) => new Body(entry));
  }

  texts(name: string): string[] {
    const entries = this.#list(name);
    if (entries.every((entry) => typeof entry === 'string')) return entries;
    throw this.#mistyped(name, '[]string');
  }

  integers(name: string): number[] {
    const entries = this.#list(name);
    if (entries.every((entry): entry is number => Number.isInteger(entry))) return entries;
    throw this.#mistyped(name, '[]int');
  }

  #list(name: string): unknown[] {
    const value = this.#fields.get(name) ?? [];
    if (Array.isArray(value)) return value;
    throw this.#mistyped(name, 'array');
  }

  #mistyped(name: string, type: string): Error {
    return unparsable(
      `json: cannot unmarshal ${typeof this.#fields.get(name)} into field ${name} of type ${type}`,
    );
  }
}

export function required<Value>(name: string, value: Value | undefined): Value {
  if (value === undefined || value === '') throw rejection(400, 'missing_parameters', `${name} is required`);
  return value;
}
