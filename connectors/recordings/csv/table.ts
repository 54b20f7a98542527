import { CsvError, parse } from 'csv-parse';
import { Unreadable } from '../../frames/fields.ts';
import { describeBytes, limits } from '../limits.ts';
import { located, refuseLine } from '../problems.ts';
import { nameOf, type Reading, type Source } from '../text/bytes.ts';
import { readLines } from '../text/lines.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_LENGTH_MAX = 20_000;
const HEADER_LINES_MAX = 10;
/** A remark in a header that says nothing of what its column is. */
const NOTE = /(?<=\S) ?[([](?:contracts|shares|qty|optional|yes ?\/ ?no|0 ?- ?1)[)\]]/i;
/** A code fence, a comment, or the mark with which DOS ends a file. */
// oxlint-disable-next-line no-control-regex
const NO_DATA = /^(?:```|# |\x1a$)/;

export interface Header {
  /** Its last line, where a cell of it is wrapped over several. */
  readonly line: number;
  /** Empty for JSON Lines, whose keys are the columns. */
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
    if (text.length > HEADER_LENGTH_MAX || /^\s*([[{]|$)/.test(text)) continue;
    for (const delimiter of DELIMITERS) {
      const { cells, lineCount } = headerCells(opening.slice(index, index + HEADER_LINES_MAX), delimiter);
      const columns = cells.map(columnName);
      if (fits(columns)) return { line: index + lineCount, delimiter, columns };
    }
  }
  return undefined;
}

/** A spreadsheet keeps the line break of a wrapped heading, inside quotes. */
function headerCells(lines: readonly string[], delimiter: string): { cells: string[]; lineCount: number } {
  for (let lineCount = 1; lineCount <= lines.length; lineCount++) {
    const text = lines.slice(0, lineCount).join(' ');
    const cells = text.length > HEADER_LENGTH_MAX ? undefined : splitLine(text, delimiter);
    if (cells) return { cells, lineCount };
  }
  return { cells: lines[0]!.split(delimiter), lineCount: 1 };
}

export function columnName(cell: string): string {
  const spelled = cell.normalize('NFKC').replace('¢', ' cents').replace('%', ' percent');
  const spaced = spelled.replace(NOTE, '').replace(/([a-z])([A-Z])/g, '$1 $2');
  return (spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join('_');
}

/** The cells of a line that is a whole, regular row. That is ten times quicker than the parser, which takes any other. */
function splitLine(text: string, delimiter: string): string[] | undefined {
  if (!text.includes('"')) return text.split(delimiter);
  const cells: string[] = [];
  for (let start = 0, end = 0; end < text.length; start = end + 1) {
    if (text[start] === '"') {
      end = text.indexOf('"', start + 1) + 1;
      while (end > 0 && text[end] === '"') end = text.indexOf('"', end + 1) + 1;
      if (end === 0 || (end < text.length && text[end] !== delimiter)) return undefined;
      cells.push(text.slice(start + 1, end - 1).replaceAll('""', '"'));
    } else {
      end = text.indexOf(delimiter, start);
      if (end < 0) end = text.length;
      cells.push(text.slice(start, end));
      if (cells.at(-1)!.includes('"')) return undefined;
    }
  }
  return cells;
}

/** The rows below the header, in batches, without blank rows and repeats of the header. */
export async function* readRows(source: Source, header: Header, reading?: Reading): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const rowOf = rowMaker(header);
  let line = header.line + 1;
  let feed: Feed | undefined;
  const take = (cells: string[], nextLine: number): void => {
    const row = rowOf(cells, line);
    if (row) rows.push(row);
    line = nextLine;
  };

  try {
    for await (const { first, lines } of readLines(source, reading)) {
      let index = Math.max(0, header.line + 1 - first);
      while (!feed && index < lines.length) {
        const cells = splitLine(lines[index]!, header.delimiter);
        if (cells) take(cells, first + ++index);
        else feed = startParser(header.delimiter, line, take);
      }
      if (index < lines.length) await feed?.(`${lines.slice(index).join('\n')}\n`);
      yield rows.splice(0);
    }
    await feed?.();
    yield rows;
  } catch (error) {
    const file = nameOf(source);
    throw error instanceof CsvError ? refuseLine(file, line, problemOf(error)) : located(error, file, line);
  }
}

/** Takes more text, or nothing at the end. */
type Feed = (text?: string) => Promise<void>;

function startParser(
  delimiter: string,
  firstLine: number,
  take: (cells: string[], nextLine: number) => void,
): Feed {
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    max_record_size: limits.lineBytes,
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    on_record(cells: string[], { lines }): null {
      take(cells, firstLine + lines);
      return null;
    },
  });
  // Each write's own callback reports a failure.
  parser.on('error', () => {}).resume();
  return (text) =>
    new Promise((resolve, reject) => {
      const done = (error?: Error | null): void => (error ? reject(error) : resolve());
      if (text === undefined) parser.end(done);
      else parser.write(text, done);
    });
}

function rowMaker({ columns, delimiter }: Header): (cells: string[], line: number) => Row | undefined {
  const indexes = new Map(columns.map((column, index) => [column, index]));
  const repeated = new Set(columns.filter((column, index) => indexes.get(column) !== index));
  const width = columns.findLastIndex((column) => column !== '') + 1;

  return (cells, line) => {
    const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    if (filled === 0 || (filled === 1 && NO_DATA.test(cells[0]!))) return undefined;
    if (isHeader(cells, columns)) return undefined;
    if (filled > columns.length) {
      const fix = `Put quotes around a value that contains ${JSON.stringify(delimiter)}`;
      throw new Unreadable(`the row has ${filled} cells and the header has ${width}. ${fix}`);
    }
    const cell = (column: string): string | undefined => {
      if (repeated.size > 0 && repeated.has(column))
        throw new Unreadable(`two columns are named ${column}. Rename one of them`);
      const index = indexes.get(column);
      const text = index === undefined ? undefined : cells[index]?.trim();
      // R writes NA where a spreadsheet leaves a blank.
      return text === '' || text === 'NA' ? undefined : text;
    };
    return { line, cellCount: cells.length, cell };
  };
}

function isHeader(cells: readonly string[], columns: readonly string[]): boolean {
  return (
    cells.every((cell, index) => !/^\d/.test(cell) || /^\d/.test(columns[index] ?? '')) &&
    columns.every((column, index) => columnName(cells[index] ?? '') === column)
  );
}

function problemOf(error: CsvError): string {
  if (error.code === 'CSV_QUOTE_NOT_CLOSED') return 'a quotation mark opens here and is never closed';
  if (error.code !== 'CSV_MAX_RECORD_SIZE') return `the row is not valid CSV (${error.code})`;
  return `the row is longer than ${describeBytes(limits.lineBytes)}. A quotation mark may be left open`;
}
