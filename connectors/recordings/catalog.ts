import path from 'node:path';
import { optionalText, readId, unexpected, Unreadable } from '../frames/fields.ts';
import type { TermsEvent } from '../frames/mapper.ts';
import type { TokenPair } from '../polymarket/tokens.ts';
import { readMarketId, readResult, yesOrNo, type Result } from './csv/market-cells.ts';
import { findHeader, type Row } from './csv/table.ts';
import { readWholeTable, type Cells } from './csv/whole-table.ts';
import { refuseLine, type Warn } from './problems.ts';
import { checkFitsInMemory, readOpening } from './text/opening.ts';

/** One row of a `markets.csv`. */
export interface CatalogEntry {
  readonly marketId: string;
  readonly terms: TermsEvent['terms'];
  readonly result?: Result;
  readonly tokens?: TokenPair;
  readonly useYesPrice?: boolean;
  /** The absolute path of a tape that holds the market. */
  readonly file?: string;
}

const ID_COLUMNS = ['market', 'ticker', 'market_ticker', 'condition_id'];

export const isCatalogName = (file: string): boolean => /^markets\.csv(\.gz)?$/i.test(path.basename(file));

/** What the `markets.csv` files beside the recordings say. */
export class Catalog {
  readonly #byMarket = new Map<string, CatalogEntry>();
  readonly #byFile = new Map<string, CatalogEntry[]>();

  get(marketId: string): CatalogEntry | undefined {
    return this.#byMarket.get(marketId);
  }

  /** The rows that name this tape in their `file` column. */
  inFile(file: string): readonly CatalogEntry[] {
    return this.#byFile.get(file) ?? [];
  }

  async load(file: string, warn: Warn): Promise<void> {
    const opening = await readOpening(file);
    const hasId = (columns: readonly string[]): boolean => ID_COLUMNS.some((id) => columns.includes(id));
    const header = findHeader(opening, (columns) => columns.length > 1 && hasId(columns));
    if (!header) return warn(`${file} is not used: it has no market, ticker or condition_id column.`);

    await checkFitsInMemory([file]);
    const rows = await readWholeTable(file, header, (row, cells) => [
      { line: row.line, entry: entryOf(row, cells, path.dirname(file)) },
    ]);
    for (const { line, entry } of rows) {
      const earlier = this.#byMarket.get(entry.marketId);
      if (earlier && disagree(earlier, entry)) {
        throw refuseLine(file, line, `${entry.marketId} already has another result or YES token`);
      }
      const terms = { ...earlier?.terms, ...stated(entry.terms) };
      this.#byMarket.set(entry.marketId, { ...earlier, ...stated(entry), marketId: entry.marketId, terms });
      if (entry.file === undefined) continue;
      if (!this.#byFile.get(entry.file)?.push(entry)) this.#byFile.set(entry.file, [entry]);
    }
  }
}

/** Without its undefined properties, so that spreading it overwrites nothing with them. */
export function stated<Value extends object>(value: Value): Partial<Value> {
  const copy = { ...value };
  for (const key in copy) if (copy[key] === undefined) delete copy[key];
  return copy;
}

function disagree(a: CatalogEntry, b: CatalogEntry): boolean {
  const differ = (x: unknown, y: unknown): boolean => x !== undefined && y !== undefined && x !== y;
  return differ(a.result?.payout, b.result?.payout) || differ(a.tokens?.yes, b.tokens?.yes);
}

function entryOf(row: Row, { numbers, times }: Cells, folder: string): CatalogEntry {
  const { cell, line } = row;
  const closeColumn = ['close_time', 'window_end_ms'].find(cell);
  const yes = tokenIn(row, ['yes_token', 'token_id_up']);
  const no = tokenIn(row, ['no_token', 'token_id_down']);
  const file = cell('file');
  return {
    marketId: marketIdOf(row),
    terms: {
      title: optionalText(cell('title') ?? cell('question') ?? cell('market_slug')),
      eventId: optionalText(cell('event') ?? cell('event_ticker')),
      exclusive: flagIn(row, 'exclusive'),
      closeAtMs: closeColumn === undefined ? undefined : times.time(closeColumn, cell(closeColumn)!, line),
    },
    result: readResult(row, numbers),
    tokens: yes === undefined && no === undefined ? undefined : { yes, no },
    useYesPrice: flagIn(row, 'use_yes_price'),
    file: file === undefined ? undefined : path.resolve(folder, file),
  };
}

function marketIdOf({ cell }: Row): string {
  const ticker = cell('ticker') ?? cell('market_ticker');
  const conditionId = cell('condition_id');
  if (cell('market')?.includes(':')) return readMarketId('market', cell('market'));
  if (conditionId !== undefined) return `polymarket:${readId('condition_id', conditionId)}`;
  if (ticker !== undefined) return `kalshi:${readId('ticker', ticker)}`;
  if (cell('market') !== undefined) return readMarketId('market', cell('market'));
  throw new Unreadable('the row names no market. Fill in its id or remove the row');
}

function tokenIn({ cell }: Row, columns: readonly string[]): string | undefined {
  const column = columns.find(cell);
  if (column === undefined) return undefined;
  if (/^[\w-]+$/.test(cell(column)!)) return readId(column, cell(column));
  throw unexpected(column, cell(column), "the token's digits. In a spreadsheet, keep that column as text");
}

function flagIn({ cell }: Row, column: string): boolean | undefined {
  const text = cell(column);
  if (text === undefined) return undefined;
  const flag = yesOrNo(text);
  if (flag === undefined) throw unexpected(column, text, 'true, false or blank');
  return flag;
}
