import { ONE, tryParseDecimal, type Price, type Size } from '#base/money/index.ts';
import { quoted, unexpected, Unreadable } from '../../frames/fields.ts';
import type { ColumnMap } from './column-map.ts';
import { Habit } from './habit.ts';
import { PriceUnit } from './price-unit.ts';

type Mark = '.' | ',';

const MARKS: Readonly<Record<string, Mark>> = { point: '.', comma: ',' };
const PLAIN = /^[+-]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
const DOLLARS = /^(?:(?:us)?\$|usd)\s*|\s*(?:\$|usd)$/gi;
const CENTS = /^¢\s*|\s*(?:[¢%]|c|ct|cents?)$/i;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** Reads one file's numbers as spreadsheets write them. Prices and sizes go to the nearest millionth. */
export class NumberCells {
  readonly decimalMark: Habit<Mark>;
  readonly units = new Map<string, PriceUnit>();
  readonly #map: ColumnMap;

  constructor(map: ColumnMap = {}) {
    this.#map = map;
    this.decimalMark = new Habit<Mark>(MARKS[map.decimal ?? '']);
  }

  /** The unit of a group of columns, such as one venue's prices. */
  unitOf(group: string): PriceUnit {
    if (!this.units.has(group)) this.units.set(group, new PriceUnit(this.#map.prices));
    return this.units.get(group)!;
  }

  /** In dollars, unless the cell's own sign or else `unit` says cents. */
  price(column: string, text: string, line: number, unit?: PriceUnit | 'cents'): Price {
    let written = tryParseDecimal(text);
    if (written === undefined) {
      // A price has no thousands, so `1.000` is one dollar.
      const cell = short(text);
      const isInDollars = cell.search(DOLLARS) >= 0;
      const bare = cell.replace(isInDollars ? DOLLARS : CENTS, '');
      // An accounting format writes zero as `$ -`.
      written = isInDollars && bare === '-' ? 0 : this.#read(column, bare, line, false, text) * ONE;
      if (bare !== cell) unit = isInDollars ? undefined : 'cents';
    } else if (text.includes('.')) this.decimalMark.show('.');
    written = rounded(written);
    const isPossible = written >= 0 && written <= 100 * ONE;
    const inCents = isPossible && (unit === 'cents' || unit?.isCents(written, column, text, line));
    const price = inCents ? Math.round(written / 100) : written;
    if (isPossible && price <= ONE) return price;
    throw unexpected(column, text, `a price from 0 to 1${unit && !isPossible ? ', or to 100 in cents' : ''}`);
  }

  size(column: string, text: string, line: number): Size {
    const size = rounded(this.#read(column, short(text), line, true) * ONE);
    if (size >= 0 && Number.isSafeInteger(size)) return size;
    throw unexpected(column, text, 'a count of contracts from 0 to nine billion');
  }

  /** Any number, as it is written: `12%` is 0.12, and an accountant's `(3)` is -3. */
  value(column: string, text: string, line: number): number {
    const signed = short(text).replace(/^\((.*)\)$|^(.*\d)-$/, '-$1$2');
    const bare = signed.replace('−', '-').replace(/(?<=^-?)\$\s*|\s*[$%]$/g, '');
    const value = this.#read(column, bare, line, true) / (text.endsWith('%') ? 100 : 1);
    if (Number.isFinite(value)) return value + 0;
    throw unexpected(column, text, 'a finite number');
  }

  #read(column: string, cell: string, line: number, mayGroup: boolean, whole = cell): number {
    if (/^\d+$/.test(cell)) return Number(cell);
    const text = cell.normalize('NFKC');
    const open = mayGroup ? EITHER_WAY.exec(text) : null;
    if (open) {
      const problem = (): string =>
        `${column} is ${quoted(cell)}, which may be thousands or a decimal. Write it without a thousands separator, or give --map decimal=point or decimal=comma`;
      const isDecimal = this.decimalMark.decide('.', line, problem) === open[1];
      return Number(text.replace(/[.,]/, isDecimal ? '.' : ''));
    }
    const plain = PLAIN.exec(text);
    if (plain) {
      this.#saw(plain[1] ?? plain[2]);
      return Number(text.replace(',', '.'));
    }
    const grouped = GROUPED.exec(text);
    if (!grouped) {
      throw new Unreadable(
        `${column} is ${quoted(whole)}, which is not a number. Correct it or leave it blank`,
      );
    }
    this.#saw(grouped[2]);
    return Number(text.replaceAll(grouped[1]!, '').replace(',', '.'));
  }

  #saw(mark: string | undefined): void {
    if (mark === '.' || mark === ',') this.decimalMark.show(mark);
  }
}

/** No number is this long, and the patterns are slow on text that is. */
const short = (text: string): string => (text.length > 400 ? `${text.slice(0, 400)}…` : text);

/** Rounding drops a spreadsheet's noise, as in 0.30000000000000004. Adding zero turns -0 into 0. */
const rounded = (millionths: number): number => Math.round(millionths) + 0;
