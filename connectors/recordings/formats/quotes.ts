import type { Price, Size } from '#base/money/index.ts';
import type { Level } from '#markets/book.ts';
import { DEFAULT_QUOTE_SIZE } from '#markets/market.ts';
import { isQuote, Unreadable } from '../../frames/fields.ts';
import type { FrameEvent, TermsEvent } from '../../frames/mapper.ts';
import type { Result } from '../csv/market-cells.ts';
import { findHeader, type Row } from '../csv/table.ts';
import { readWholeTable, type Cells } from '../csv/whole-table.ts';
import { refuseLine, type Warn } from '../problems.ts';
import type { Format } from './format.ts';

const QUOTES_PER_BATCH = 1_000;

/** One market's top of book at one time. Flat, because millions are held. */
export interface Quote {
  readonly line: number;
  readonly atMs: number;
  readonly marketId: string;
  readonly bid: Price | undefined;
  readonly ask: Price | undefined;
  readonly bidSize: Size | undefined;
  readonly askSize: Size | undefined;
  readonly terms: TermsEvent['terms'] | undefined;
  readonly result: Result | undefined;
}

/** One arrangement of quotes in a table. Sorting, defaults and settlement are the same for all of them. */
export interface QuoteLayout {
  /** The columns by which its header is recognised. */
  readonly required: readonly string[];
  /** Makes a reader for one file. A row may quote several markets. */
  readonly rowReader: () => (row: Row, cells: Cells) => readonly Quote[];
}

export function quoteFormat({ required, rowReader }: QuoteLayout): Format {
  return (file, opening) => {
    const header = findHeader(opening, (columns) => required.every((column) => columns.includes(column)));
    if (!header) return undefined;
    return {
      file,
      inMemory: true,
      async *read({ warn }, emit) {
        const quotesOf = rowReader();
        const quotes = await readWholeTable(file, header, (row, cells) => {
          // A row that was cut off must not read as an empty side.
          const absent = required.find((column) => header.columns.indexOf(column) >= row.cellCount);
          if (absent)
            throw new Unreadable(`the row ends before its ${absent} column. Complete it or remove it`);
          return quotesOf(row, cells);
        });
        // A result follows the quotes of its instant, wherever its row stands.
        quotes.sort((a, b) => a.atMs - b.atMs || Number(!!a.result) - Number(!!b.result));
        review(file, quotes, warn);
        const termsByMarket = firstTerms(quotes);
        for (const [index, quote] of quotes.entries()) {
          const { marketId, atMs, line } = quote;
          const events = eventsOf(quote);
          const terms = termsByMarket.get(marketId);
          if (terms) events.unshift({ kind: 'terms', atMs, marketId, terms });
          termsByMarket.delete(marketId);
          emit(events, atMs, line);
          if ((index + 1) % QUOTES_PER_BATCH === 0) yield;
        }
        yield;
      },
    };
  };
}

/** A title or event on any one row holds for its market from the start. */
function firstTerms(quotes: readonly Quote[]): Map<string, TermsEvent['terms']> {
  const termsByMarket = new Map<string, TermsEvent['terms']>();
  for (const { marketId, terms } of quotes) {
    if (!terms) continue;
    const { title = terms.title, eventId = terms.eventId } = termsByMarket.get(marketId) ?? {};
    termsByMarket.set(marketId, { title, eventId });
  }
  return termsByMarket;
}

function eventsOf({ atMs, marketId, bid, ask, bidSize, askSize, result }: Quote): FrameEvent[] {
  const [bids, asks] = [sideOf(bid, bidSize), sideOf(ask, askSize)];
  const snapshot: FrameEvent = { kind: 'snapshot', atMs, marketId, bids, asks, sampled: true };
  if (!result) return [snapshot];
  const settled: FrameEvent = { kind: 'settled', atMs, marketId, ...result };
  return bids.length + asks.length === 0 ? [settled] : [snapshot, settled];
}

function sideOf(price: Price | undefined, size = DEFAULT_QUOTE_SIZE): Level[] {
  return price !== undefined && isQuote(price) && size > 0 ? [[price, size]] : [];
}

/** Refuses contradictions, and points out what is allowed but is more often a mistake. */
function review(file: string, quotes: readonly Quote[], warn: Warn): void {
  const settledBy = new Map<string, Quote>();
  let late: Quote | undefined;
  for (const quote of quotes) {
    const settling = settledBy.get(quote.marketId);
    if (!settling && quote.result) settledBy.set(quote.marketId, quote);
    if (settling && quote.result && quote.result.payout !== settling.result?.payout) {
      throw refuseLine(file, quote.line, `${quote.marketId} has another result on line ${settling.line}`);
    }
    if (settling) late ??= quote;
  }
  if (late) {
    const cause = `the result on line ${settledBy.get(late.marketId)!.line} has already settled ${late.marketId}`;
    warn(`${file}, line ${late.line}: ${cause}. Rows after a market's result are not replayed.`);
  }
  const crossed = quotes.find(({ bid = 0, ask = 0 }) => isQuote(bid) && isQuote(ask) && bid > ask);
  if (crossed)
    warn(`${file}, line ${crossed.line}: the bid is above the ask. Such rows are read as they are.`);
}
