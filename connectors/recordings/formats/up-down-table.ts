import type { Level } from '#markets/book.ts';
import type { TradeEvent } from '#markets/events.ts';
import { mirrorPrice, type Outcome } from '#markets/order.ts';
import { isQuote } from '../../frames/fields.ts';
import { NumberCells } from '../csv/numbers.ts';
import { findHeader, readRows, type Row } from '../csv/table.ts';
import { TimeCells } from '../csv/times.ts';
import { located } from '../problems.ts';
import { UNTIMED, type Format } from './format.ts';
import { marketIdOfFile, restingSideOf } from './up-down.ts';

const REQUIRED = ['ts_ms', 'bid_px_up_1', 'bid_sz_up_1', 'ask_px_up_1', 'ask_sz_up_1'];
const TOKENS = [
  ['up', 'yes'],
  ['down', 'no'],
] as const satisfies [string, Outcome][];

/** A table of one Up/Down market's sampled books, with a column for each level. Up is YES. */
export const upDownTable: Format = (file, opening) => {
  const header = findHeader(opening, (columns) => REQUIRED.every((column) => columns.includes(column)));
  if (!header) return undefined;
  const depth = header.columns.filter((column) => column.startsWith('bid_px_up_')).length;
  return {
    file,
    async *read({ catalog, onRead }, emit) {
      const marketId = marketIdOfFile(file, catalog);
      const [numbers, times] = [new NumberCells(), new TimeCells()];
      const newTrades = tradeReader(marketId, numbers);
      let atMs = UNTIMED;
      for await (const rows of readRows(file, header, { readSize: 'small', onRead })) {
        for (const row of rows) {
          try {
            atMs = Math.max(atMs, times.time('ts_ms', row.cell('ts_ms') ?? '', row.line));
            const [bids, asks] = [levelsOf(row, 'bid', depth, numbers), levelsOf(row, 'ask', depth, numbers)];
            const trades = newTrades(row, atMs);
            emit(
              [...trades, { kind: 'snapshot', atMs, marketId, bids, asks, sampled: true }],
              atMs,
              row.line,
            );
          } catch (error) {
            throw located(error, file, row.line);
          }
        }
        yield;
      }
    },
  };
};

function levelsOf(row: Row, side: 'bid' | 'ask', depth: number, numbers: NumberCells): Level[] {
  return Array.from({ length: depth }, (_, index) =>
    levelIn(row, `${side}_px_up_${index + 1}`, `${side}_sz_up_${index + 1}`, numbers),
  ).filter((level) => level !== undefined);
}

function levelIn(
  { cell, line }: Row,
  priceColumn: string,
  sizeColumn: string,
  numbers: NumberCells,
): Level | undefined {
  const text = cell(priceColumn);
  if (text === undefined) return undefined;
  const price = numbers.price(priceColumn, text, line);
  return isQuote(price) ? [price, numbers.size(sizeColumn, cell(sizeColumn) ?? '', line)] : undefined;
}

/** Each row repeats a token's latest trade until the next, so only a change shows a new one. */
function tradeReader(marketId: string, numbers: NumberCells): (row: Row, atMs: number) => TradeEvent[] {
  const latest = new Map<string, string>();
  return (row, atMs) =>
    TOKENS.flatMap(([token, outcome]) => {
      const trade = levelIn(row, `last_trade_px_${token}`, `last_trade_sz_${token}`, numbers);
      const taker = row.cell(`last_trade_side_${token}`)?.toLowerCase();
      const [previous, current] = [latest.get(token), `${trade?.join()} ${taker}`];
      latest.set(token, current);
      if (!trade || previous === undefined || previous === current) return [];
      const restingSide = restingSideOf(outcome, taker);
      return {
        kind: 'trade',
        atMs,
        marketId,
        price: mirrorPrice(outcome, trade[0]),
        size: trade[1],
        restingSide,
      };
    });
}
