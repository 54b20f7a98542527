import { CsvError, parse } from 'csv-parse';
import { Unreadable } from '../../frames/fields.ts';
import { describeBytes, limits } from '../limits.ts';
import { located, refuseLine } from '../problems.ts';
import { readLines } from '../text/lines.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_LENGTH_MAX = 20_000;

export interface Header {
  readonly line: number;
  readonly delimiter: string;
  /** In lower case with underscores, so that `Bid Size`, `bidSize` and `bid_size` are one name. */
  readonly columns: readonly string[];
}

export interface Row {
  readonly line: number;
  readonly cellCount: number;
  /** The trimmed cell, or nothing when it is blank or the file has no such column. */
  readonly cell: (column: string) => string | undefined;
}

/** The first line that `fits` as a header. Whatever is above it, such as a title, is not part of the table. */
export function findHeader(
  opening: readonly string[],
  fits: (columns: readonly string[]) => boolean,
): Header | undefined {
  for (const [index, text] of opening.entries()) {
    if (text.length > HEADER_LENGTH_MAX || /^\s*[[{]/.test(text)) continue;
    for (const delimiter of DELIMITERS) {
      const columns = text.split(delimiter).map(columnName);
      if (fits(columns)) return { line: index + 1, delimiter, columns };
    }
  }
  return undefined;
}

function columnName(cell: string): string {
  const spaced = cell.normalize('NFKC').replace(/([a-z])([A-Z])/g, '$1 $2');
  return (spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join('_');
}

/** The rows below the header, in batches, without blank rows and repeats of the header. */
export async function* readRows(file: string, header: Header): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const rowOf = rowMaker(header);
  let line = header.line + 1;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: '\n',
    max_record_size: limits.lineBytes,
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    on_record(cells: string[], { lines }): null {
      const row = rowOf(cells, line);
      if (row) rows.push(row);
      line = header.line + lines + 1;
      return null;
    },
  });
  // Each write's own callback reports a failure.
  parser.on('error', () => {}).resume();
  const feed = (text?: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const done = (error?: Error | null): void => (error ? reject(error) : resolve());
      if (text === undefined) parser.end(done);
      else parser.write(text, done);
    });

  try {
    for await (const { first, lines } of readLines(file)) {
      const body = lines.slice(Math.max(0, header.line + 1 - first));
      if (body.length > 0) await feed(`${body.join('\n')}\n`);
      yield rows.splice(0);
    }
    await feed();
    yield rows;
  } catch (error) {
    throw error instanceof CsvError ? refuseLine(file, line, problemOf(error)) : located(error, file, line);
  }
}

function rowMaker({ columns, delimiter }: Header): (cells: string[], line: number) => Row | undefined {
  const indexes = new Map(columns.map((column, index) => [column, index]));
  const repeated = new Set(columns.filter((column, index) => indexes.get(column) !== index));
  const width = columns.findLastIndex((column) => column !== '') + 1;

  return (cells, line) => {
    const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    if (filled === 0 || (filled === 1 && cells[0]!.startsWith('```'))) return undefined;
    if (isHeader(cells, columns)) return undefined;
    if (filled > columns.length) {
      const fix = `Put quotes around a value that contains ${JSON.stringify(delimiter)}`;
      throw new Unreadable(`the row has ${filled} cells and the header has ${width}. ${fix}`);
    }
    const cell = (column: string): string | undefined => {
      if (repeated.has(column)) throw new Unreadable(`two columns are named ${column}. Rename one of them`);
      const index = indexes.get(column);
      return index === undefined ? undefined : cells[index]?.trim() || undefined;
    };
    return { line, cellCount: cells.length, cell };
  };
}

function isHeader(cells: readonly string[], columns: readonly string[]): boolean {
  return (
    !/^\d/.test(cells[0]!) && columns.every((column, index) => columnName(cells[index] ?? '') === column)
  );
}

function problemOf(error: CsvError): string {
  if (error.code === 'CSV_QUOTE_NOT_CLOSED') return 'a quotation mark opens here and is never closed';
  if (error.code !== 'CSV_MAX_RECORD_SIZE') return `the row is not valid CSV (${error.code})`;
  return `the row is longer than ${describeBytes(limits.lineBytes)}. A quotation mark may be left open`;
}
