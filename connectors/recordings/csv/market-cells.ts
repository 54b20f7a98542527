import { ONE, type Price } from '#base/money/index.ts';
import type { ResultSource } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import { readId, unexpected } from '../../frames/fields.ts';
import type { NumberCells } from './numbers.ts';
import type { Row } from './table.ts';

export interface Result {
  readonly payout: Price;
  readonly source: ResultSource;
}

/** The best-founded first. */
const resultColumns: readonly (readonly [string, ResultSource])[] = [
  ['result_official', 'official'],
  ['result', 'recorded'],
  ['result_inferred', 'inferred'],
  ['result_model_labelled', 'model-labelled'],
];

export function readMarketId(column: string, cell: string | undefined): string {
  const marketId = readId(column, cell?.normalize('NFC')).replace(/^[a-z]+:/i, (venue) =>
    venue.toLowerCase(),
  );
  if (venueOf(marketId)) return marketId;
  throw unexpected(column, cell, 'an id that names its venue, such as kalshi:TICKER or polymarket:ID');
}

/** Spreadsheets turn true and false into capitals, and an Up/Down market's YES is Up. */
export function yesOrNo(cell: string): boolean | undefined {
  if (/^(yes|y|true|up|1)$/i.test(cell)) return true;
  return /^(no|n|false|down|0)$/i.test(cell) ? false : undefined;
}

/** A row's result, labelled by the column that holds it. */
export function readResult(row: Row, numbers: NumberCells): Result | undefined {
  for (const [column, source] of resultColumns) {
    const cell = row.cell(column);
    // Kalshi's `scalar` says that a market paid neither 0 nor 1, but not what it paid.
    if (cell === undefined || cell.toLowerCase() === 'scalar') continue;
    const won = yesOrNo(cell);
    if (won !== undefined) return { payout: won ? ONE : 0, source };
    if (/\d/.test(cell)) return { payout: numbers.price(column, cell, row.line), source };
    throw unexpected(column, cell, 'yes, no, a payout from 0 to 1, or blank');
  }
  return undefined;
}
