import type { Venue } from '#markets/venues.ts';
import { isConstant, mappedColumns, type ColumnMap } from './column-map.ts';
import { synonyms, type Field } from './column-names.ts';
import { columnName } from './table.ts';

const venuesByWord = new Map<string | undefined, Venue>([
  ['kalshi', 'kalshi'],
  ['poly', 'polymarket'],
  ['polymarket', 'polymarket'],
  ['pm', 'polymarket'],
]);
const UNIT = /_(dollars|usd|cents|percent|pct|fp|utc|ms)$/;
/** In a row about a game, YES is the home team. */
const FILLER = new Set(['best', 'home']);

export interface Column {
  readonly name: string;
  /** Its name without its venue, unit and filler: `bid_yes` for `poly_best_bid_yes_cents`. */
  readonly meaning: string;
  readonly venue: Venue | undefined;
  readonly unit: 'dollars' | 'cents' | undefined;
}

export const withoutUnit = (name: string): string => name.replace(UNIT, '');

function columnOf(name: string): Column {
  const words = withoutUnit(name).split('_');
  const venue = venuesByWord.get(words[0]) ?? venuesByWord.get(words.at(-1));
  const meaning = words.filter((word) => !FILLER.has(word) && !venuesByWord.has(word)).join('_');
  const inDollars = /_(dollars|usd)$/.test(name) ? 'dollars' : undefined;
  return { name, meaning, venue, unit: /_(cents|percent|pct)$/.test(name) ? 'cents' : inDollars };
}

/** Finds each field's column in one header, by the map or else by its name. */
export class Columns {
  /** Set when a field that was asked for could be either of two columns. */
  doubt: string | undefined;
  readonly #map: ColumnMap;
  readonly #all: readonly Column[];
  /** A column that the map has given a field is not taken for another. */
  readonly #free: readonly Column[];

  constructor(names: readonly string[], map: ColumnMap) {
    const mapped = new Set(mappedColumns(map).map(([, column]) => columnName(column)));
    this.#map = map;
    this.#all = [...new Set(names)].map(columnOf);
    this.#free = this.#all.filter(({ name }) => !mapped.has(name));
  }

  /** With a venue, only a column that names that venue. */
  find(field: Field, venue?: Venue): Column | undefined {
    const key = keyOf(field, venue);
    const given = this.#map[key];
    if (given !== undefined) {
      if (given === '' || isConstant(key, given)) return undefined;
      // The map serves all the files that are read together, and this one may not need it.
      const column = this.#all.find(({ name }) => name === columnName(given));
      if (column) return column;
    }
    for (const meanings of [[field], ...synonyms[field]] as readonly (readonly string[])[]) {
      const found = this.#free.filter((each) => each.venue === venue && meanings.includes(each.meaning));
      const [first, other] = [found.find(({ name }) => name === key) ?? found[0], found[1]];
      if (!first) continue;
      if (other && found.some(({ meaning }) => meaning !== first.meaning)) {
        this.doubt ??= `${key} could be ${found[0]!.name} or ${other.name}. Choose with --map ${key}=${other.name}`;
      }
      return first;
    }
    return undefined;
  }

  isMapped(field: Field): boolean {
    return this.#map[field] !== undefined;
  }

  /** A column that names no venue. */
  meaning(meaning: string): Column | undefined {
    return this.#free.find((column) => column.meaning === meaning && !column.venue);
  }

  constant(field: Field, venue?: Venue): string | undefined {
    const key = keyOf(field, venue);
    const given = this.#map[key];
    return given !== undefined && isConstant(key, given) ? given : undefined;
  }
}

const keyOf = (field: Field, venue: Venue | undefined): string => (venue ? `${venue}_${field}` : field);
