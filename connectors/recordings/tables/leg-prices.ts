import { ONE, type Price } from '#base/money/index.ts';
import type { Level } from '#markets/book.ts';
import { DEFAULT_QUOTE_SIZE } from '#markets/market.ts';
import { isQuote, mirrorLevels, readLevels, unexpected } from '../../frames/fields.ts';
import type { Column, Columns } from '../csv/columns.ts';
import type { NumberCells } from '../csv/numbers.ts';
import { priceReader, textIn } from '../csv/row-readers.ts';
import type { Row } from '../csv/table.ts';
import type { Leg } from './layout.ts';
import { yesOrNo } from './market-facts.ts';

/** One market's prices in one row, in YES terms: a book, or else a price without quotes. */
export interface LegPrices {
  readonly bids: readonly Level[];
  readonly asks: readonly Level[];
  readonly price: Price | undefined;
}

/** `side` is the column that says whether a row holds the prices of YES or of NO. */
export function pricesReader(
  leg: Leg,
  columns: Columns,
  numbers: NumberCells,
  side: Column | undefined,
): (row: Row) => LegPrices {
  const group = leg.venue ?? '';
  const priceOf = priceReader(leg.price, numbers, group);
  const bidsOf = levelsReader(leg.bid, leg.bid && columns.find('bid_size', leg.venue), numbers, group);
  const asksOf = levelsReader(leg.ask, leg.ask && columns.find('ask_size', leg.venue), numbers, group);
  return (row) => {
    const [bids, asks, price] = [bidsOf(row), asksOf(row), priceOf(row)];
    const isYes = !side || yesOrNo(row.cell(side.name) ?? '');
    if (isYes === undefined) throw unexpected(side!.name, textIn(row, side) ?? '', 'yes or no');
    if (isYes) return { bids, asks, price };
    return {
      bids: mirrorLevels(asks),
      asks: mirrorLevels(bids),
      price: price === undefined ? price : ONE - price,
    };
  };
}

function levelsReader(
  column: Column | undefined,
  sizeColumn: Column | undefined,
  numbers: NumberCells,
  group: string,
): (row: Row) => Level[] {
  if (!column) return () => [];
  const isNo = column.meaning.startsWith('no_');
  if (column.meaning.endsWith('s')) {
    return (row) => (isNo ? mirrorLevels(listIn(row, column)) : listIn(row, column));
  }
  const priceOf = priceReader(column, numbers, group);
  return (row) => {
    const [price, sizeText] = [priceOf(row), textIn(row, sizeColumn)];
    const size =
      sizeText === undefined ? DEFAULT_QUOTE_SIZE : numbers.size(sizeColumn!.name, sizeText, row.line);
    return price !== undefined && isQuote(price) && size > 0 ? [[isNo ? ONE - price : price, size]] : [];
  };
}

function listIn(row: Row, { name }: Column): Level[] {
  const text = row.cell(name) ?? '[]';
  let list: unknown;
  try {
    list = JSON.parse(text);
  } catch {
    throw unexpected(name, text, 'a JSON list of [price, size] pairs');
  }
  return readLevels(name, list);
}
