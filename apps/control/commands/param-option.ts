import { InvalidArgumentError, Option } from 'commander';

/** Gathers the `name=value`s of a repeated option. */
export function namedValue(given: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(given) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write NAME=VALUE.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value! };
}

export function paramOption(): Option {
  return new Option('--param <name=value>', 'set a parameter (repeatable)').argParser(namedValue);
}
