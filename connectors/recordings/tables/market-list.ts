import path from 'node:path';
import { venues } from '#markets/venues.ts';
import { readId, unexpected, Unreadable } from '../../frames/fields.ts';
import type { Catalog, CatalogEntry } from '../catalog.ts';
import type { ColumnMap } from '../csv/column-map.ts';
import { Columns } from '../csv/columns.ts';
import { findTable } from '../csv/find-table.ts';
import { idReader, marketReader, NO_MARKET } from '../csv/row-readers.ts';
import type { Row } from '../csv/table.ts';
import { readWholeTable, type Cells, type Table } from '../csv/whole-table.ts';
import { located, refuseLine, type Warn } from '../problems.ts';
import { checkFitsInMemory } from '../text/opening.ts';
import { flagIn, MarketFacts } from './market-facts.ts';

const LIST_NAME = /^(.*[-_. ])?(?:markets|pairs)\.csv(?:\.gz)?$/i;

export const isListName = (file: string): boolean => LIST_NAME.test(path.basename(file));

/** `markets.csv` describes every recording in its folder, and `july-pairs.csv` those named `july-…`. */
export function describes(list: string, recording: string): boolean {
  const match = LIST_NAME.exec(path.basename(list));
  return match !== null && path.basename(recording).startsWith(match[1] ?? '');
}

export function findMarketList(file: string, opening: readonly string[], map: ColumnMap): Table | undefined {
  return findTable(file, opening, map, (columns) => ({
    market: [undefined, ...venues].some((venue) => columns.find('market', venue)),
  }));
}

/** Reads a table with a row for each market, or for each pair. */
export async function loadMarketList(
  file: string,
  table: Table,
  catalog: Catalog,
  warn: Warn,
): Promise<void> {
  await checkFitsInMemory(file);
  const rows = await readWholeTable(table, warn, (cells) => {
    const columns = new Columns(table.header.columns, table.map);
    const read = rowReader(columns, cells, path.dirname(file), table.map);
    if (columns.doubt) throw refuseLine(file, table.header.line, columns.doubt);
    return (row) => [{ line: row.line, ...read(row) }];
  });
  for (const { line, entries, inverted } of rows) {
    try {
      for (const entry of entries) catalog.add(entry);
    } catch (error) {
      throw located(error, file, line);
    }
    const [kalshi, polymarket] = venues.map((venue) =>
      entries.find(({ marketId }) => marketId.startsWith(venue)),
    );
    if (kalshi && polymarket)
      catalog.addPair({ kalshi: kalshi.marketId, polymarket: polymarket.marketId, inverted });
  }
}

function rowReader(
  columns: Columns,
  cells: Cells,
  folder: string,
  map: ColumnMap,
): (row: Row) => { entries: CatalogEntry[]; inverted: boolean } {
  const named = venues.filter((venue) => columns.find('market', venue));
  const isPlain = named.length < venues.length && columns.find('market') !== undefined;
  const legs = (isPlain ? [undefined] : named).map((venue) => ({
    idOf: venue ? marketReader(columns, venue) : anyIdReader(columns, map),
    facts: new MarketFacts(columns, cells, venue),
  }));
  return (row) => {
    const entries = legs.flatMap(({ idOf, facts }) => {
      const marketId = idOf(row);
      return marketId === undefined ? [] : entryOf(row, marketId, facts, folder);
    });
    if (entries.length === 0) throw new Unreadable(NO_MARKET);
    return { entries, inverted: legs[0]!.facts.isInverted(row) };
  };
}

/** One list may give tickers for some markets and condition ids for others. */
function anyIdReader(columns: Columns, map: ColumnMap): (row: Row) => string | undefined {
  const usual = marketReader(columns);
  if (map.market !== undefined) return usual;
  const readers = ['condition_id', 'ticker', 'market_ticker'].flatMap((meaning) => {
    const column = columns.meaning(meaning);
    return column ? idReader(columns, column) : [];
  });
  return (row) => {
    if (row.cell('market')?.includes(':')) return usual(row);
    return readers.map((read) => read(row)).find(Boolean) ?? usual(row);
  };
}

function entryOf(row: Row, marketId: string, facts: MarketFacts, folder: string): CatalogEntry {
  const yes = tokenIn(row, ['yes_token', 'token_id_up']);
  const no = tokenIn(row, ['no_token', 'token_id_down']);
  const file = row.cell('file');
  return {
    marketId,
    terms: { ...facts.terms(row), exclusive: flagIn(row, 'exclusive') },
    result: facts.result(row),
    endsAtMs: facts.endsAtMs(row),
    tokens: yes === undefined && no === undefined ? undefined : { yes, no },
    useYesPrice: flagIn(row, 'use_yes_price'),
    file: file === undefined ? undefined : path.resolve(folder, file),
  };
}

function tokenIn({ cell }: Row, columns: readonly string[]): string | undefined {
  const column = columns.find(cell);
  if (column === undefined) return undefined;
  if (/^[\w-]+$/.test(cell(column)!)) return readId(column, cell(column));
  throw unexpected(column, cell(column), "the token's digits. In a spreadsheet, keep that column as text");
}
