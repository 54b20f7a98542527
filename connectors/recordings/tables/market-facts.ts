import { ONE, type Price } from '#base/money/index.ts';
import type { ResultSource } from '#markets/market.ts';
import type { Venue } from '#markets/venues.ts';
import { optionalText, unexpected } from '../../frames/fields.ts';
import type { TermsEvent } from '../../frames/mapper.ts';
import type { Field } from '../csv/column-names.ts';
import type { Column, Columns } from '../csv/columns.ts';
import { textIn } from '../csv/row-readers.ts';
import type { Row } from '../csv/table.ts';
import { DAY_MS } from '../csv/times.ts';
import type { Cells } from '../csv/whole-table.ts';

export interface Result {
  readonly payout: Price;
  readonly source: ResultSource;
}

/** The best-founded first. */
export const resultFields: readonly (readonly [Field, ResultSource])[] = [
  ['result_official', 'official'],
  ['final_result', 'recorded'],
  ['result', 'recorded'],
  ['result_inferred', 'inferred'],
  ['result_model_labelled', 'model-labelled'],
];

/** Spreadsheets turn true and false into capitals, and an Up/Down market's YES is Up. */
export function yesOrNo(cell: string): boolean | undefined {
  if (/^(yes|y|true|up|1)$/i.test(cell)) return true;
  return /^(no|n|false|down|0)$/i.test(cell) ? false : undefined;
}

export function flagIn(row: Row, column: string | undefined): boolean | undefined {
  const text = column === undefined ? undefined : row.cell(column);
  if (text === undefined) return undefined;
  const flag = yesOrNo(text);
  if (flag === undefined) throw unexpected(column!, text, 'true, false or blank');
  return flag;
}

/** What a row says of one of its markets besides prices. With a venue, that venue's columns come before the row's. */
export class MarketFacts {
  readonly #cells: Cells;
  readonly #venue: Venue | undefined;
  readonly #results: readonly (readonly [Column, ResultSource])[];
  readonly #terms: Readonly<
    Record<'title' | 'yesName' | 'event' | 'category' | 'rules' | 'close', Column | undefined>
  >;
  readonly #termColumns: readonly Column[];
  readonly #settledAt: Column | undefined;
  readonly #gameStart: Column | undefined;
  readonly #inverted: Column | undefined;
  readonly #allInverted: boolean;

  constructor(columns: Columns, cells: Cells, venue?: Venue) {
    const own = (field: Field): Column | undefined =>
      (venue && columns.find(field, venue)) ?? columns.find(field);
    const either = (field: Field): Column | undefined =>
      own(field) ?? (venue && columns.find(field, venue === 'kalshi' ? 'polymarket' : 'kalshi'));
    this.#cells = cells;
    this.#venue = venue;
    this.#results = (venue ? [venue, undefined] : [undefined]).flatMap((named) =>
      resultFields.flatMap(([field, source]) => {
        const column = columns.find(field, named);
        return column ? [[column, source] as const] : [];
      }),
    );
    // Beside results, a close time is when the market turned out to close, which nobody knew beforehand.
    const [settledAt, close] = [own('settled_at'), own('close_time')];
    const closeIsHindsight = this.#results.length > 0 && !settledAt;
    this.#settledAt = closeIsHindsight ? close : settledAt;
    this.#terms = {
      title: either('title'),
      yesName: own('yes_name'),
      event: (venue && columns.find('event')) ?? either('event'),
      category: either('category'),
      rules: own('rules'),
      close: own('scheduled_close') ?? (closeIsHindsight ? undefined : close),
    };
    this.#termColumns = Object.values(this.#terms).filter((column) => column !== undefined);
    this.#gameStart = either('game_start');
    this.#inverted = columns.find('inverted');
    this.#allInverted = columns.constant('inverted') === 'true';
  }

  /** The same for rows with the same terms, and blank for a row with none. */
  termsKey(row: Row): string {
    let key = '';
    for (const { name } of this.#termColumns) {
      const text = row.cell(name);
      if (text !== undefined) key += `${name}\0${text}\0`;
    }
    return key;
  }

  terms(row: Row): TermsEvent['terms'] {
    const text = (column: Column | undefined): string | undefined => optionalText(textIn(row, column));
    const { title, yesName, event, category, rules, close } = this.#terms;
    const closeText = textIn(row, close);
    return {
      title: text(title) && [text(title), text(yesName)].filter(Boolean).join(': '),
      eventId: text(event),
      category: text(category),
      rules: text(rules),
      closeAtMs:
        closeText === undefined ? undefined : this.#cells.times.time(close!.name, closeText, row.line),
    };
  }

  /** The row's Polymarket YES is its Kalshi NO. */
  isInverted(row: Row): boolean {
    return flagIn(row, this.#inverted?.name) ?? this.#allInverted;
  }

  /** A column that both venues share speaks of Kalshi's YES. */
  inOwnTerms(row: Row, column: Column, price: Price): Price {
    return this.#venue === 'polymarket' && !column.venue && this.isInverted(row) ? ONE - price : price;
  }

  result(row: Row): Result | undefined {
    for (const [column, source] of this.#results) {
      const cell = row.cell(column.name);
      // Kalshi's `scalar` says that a market paid neither 0 nor 1, but not what it paid.
      if (cell === undefined || cell.toLowerCase() === 'scalar') continue;
      const won = yesOrNo(cell);
      if (won === undefined && !/\d/.test(cell)) {
        throw unexpected(column.name, cell, 'yes, no, a payout from 0 to 1, or blank');
      }
      const payout =
        won === undefined ? this.#cells.numbers.price(column.name, cell, row.line) : Number(won) * ONE;
      return { payout: this.inOwnTerms(row, column, payout), source };
    }
    return undefined;
  }

  /** When the market was over and its result known, as far as the row tells. */
  endsAtMs(row: Row): number | undefined {
    const { times } = this.#cells;
    const settledAt = textIn(row, this.#settledAt);
    if (settledAt !== undefined) return times.latest(this.#settledAt!.name, settledAt, row.line);
    const start = this.#results.length > 0 ? textIn(row, this.#gameStart) : undefined;
    return start === undefined ? undefined : times.time(this.#gameStart!.name, start, row.line) + DAY_MS;
  }
}
