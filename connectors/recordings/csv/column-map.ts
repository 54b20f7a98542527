import { Refusal } from '#base/errors.ts';
import { venues } from '#markets/venues.ts';
import { quoted } from '../../frames/fields.ts';
import { isField, synonyms } from './column-names.ts';
import { TimeZone } from './time-zone.ts';

/** What `--map` says: each field's column, and settings such as `prices: 'cents'`. */
export type ColumnMap = Readonly<Record<string, string>>;

export interface ReadOptions {
  readonly map?: ColumnMap | undefined;
}

const choicesBySetting = new Map<string, readonly string[]>([
  ['prices', ['dollars', 'cents']],
  ['dates', ['dmy', 'mdy']],
  ['decimal', ['point', 'comma']],
]);

/** A field may be given one value for every row, in place of a column. */
export function isConstant(key: string, value: string): boolean {
  if (key === 'venue') return venues.some((venue) => venue === value.toLowerCase());
  if (key === 'inverted') return value === 'true' || value === 'false';
  return key.endsWith('market') && venues.some((venue) => value.startsWith(`${venue}:`));
}

/** The entries that name a column. A blank one only switches its field off. */
export function mappedColumns(map: ColumnMap): [key: string, column: string][] {
  return Object.entries(map).filter(
    ([key, value]) => key !== 'zone' && !choicesBySetting.has(key) && value !== '' && !isConstant(key, value),
  );
}

export function checkMap(map: ColumnMap): void {
  for (const [key, value] of Object.entries(map)) {
    const problem = problemWith(key, value);
    if (problem)
      throw new Refusal('invalid_input', `--map has ${quoted(`${key}=${value}`)}, but ${problem}.`);
  }
}

function problemWith(key: string, value: string): string | undefined {
  const choices = choicesBySetting.get(key);
  if (choices) return choices.includes(value) ? undefined : `${key} is ${choices.join(' or ')}`;
  if (key === 'zone') return isZone(value) ? undefined : 'a zone is a name such as America/New_York';
  if (isField(key.replace(/^(kalshi|polymarket)_/, ''))) return undefined;
  const known = [...Object.keys(synonyms), ...choicesBySetting.keys(), 'zone'].join(', ');
  return `there is no such field. Write FIELD=COLUMN, where a field may start with kalshi_ or polymarket_ and is one of ${known}`;
}

function isZone(name: string): boolean {
  try {
    return Boolean(new TimeZone(name));
  } catch {
    return false;
  }
}
