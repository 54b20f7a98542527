import { sha256Hex } from '#base/crypto/hash.ts';
import { invalidField } from '#core/actions/validate.ts';
import { builtInStrategies } from '#strategies/built-in/index.ts';
import { parametersOrFault } from '#strategies/pricing/parameters.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import { manifestSchema, type Manifest } from './manifest.ts';

const DIGEST_LENGTH = 12;

/** A strategy's code with the parameters that it runs on. A change in either is another version. */
export interface Edition {
  readonly name: string;
  readonly version: string;
  /** Null for a built-in strategy. */
  readonly source: string | null;
  readonly declared: Manifest['params'];
  readonly params: ParameterValues;
}

export function editionOf(
  { name, version: label, params: declared }: Manifest,
  source: string | null,
  given: ParameterValues,
  field = 'params',
): Edition {
  const params = parametersOrFault(declared, given);
  if (typeof params === 'string') throw invalidField(field, params);
  const changed = Object.entries(params)
    .filter(([key, value]) => value !== declared[key]?.default)
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
  const digest =
    source === null && changed.length === 0
      ? undefined
      : sha256Hex(JSON.stringify([source, changed])).slice(0, DIGEST_LENGTH);
  return { name, version: [label, digest].filter(Boolean).join('+'), source, declared, params };
}

export const builtInNames: readonly string[] = [...builtInStrategies.keys()];

export function builtInManifest(name: string): Manifest | undefined {
  const strategy = builtInStrategies.get(name);
  return strategy && manifestSchema.parse(strategy);
}
