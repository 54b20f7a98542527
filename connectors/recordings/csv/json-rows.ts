import { isFields, readFields } from '../../frames/fields.ts';
import { framesAmong, parseLine } from '../formats/json-lines.ts';
import { located } from '../problems.ts';
import { nameOf, type Source } from '../text/bytes.ts';
import { readLines } from '../text/lines.ts';
import { columnName, type Header, type Row } from './table.ts';

const KEYS_MAX = 1_000;

/** JSON Lines of objects are a table too, whose columns are the keys of its first lines. */
export function findJsonHeader(
  opening: readonly string[],
  fits: (columns: readonly string[]) => boolean,
): Header | undefined {
  const keys = new Set(framesAmong(opening).flatMap((line) => (isFields(line) ? Object.keys(line) : [])));
  const columns = [...keys].slice(0, KEYS_MAX).map(columnName);
  return columns.length > 0 && fits(columns) ? { line: 1, delimiter: '', columns } : undefined;
}

export async function* readJsonRows(source: Source): AsyncGenerator<Row[]> {
  const columnsByKey = new Map<string, string>();
  const rowsOf = (text: string, line: number): Row[] => {
    const parsed = parseLine(text);
    if (parsed === undefined) return [];
    const cells = new Map<string, string>();
    for (const [key, value] of Object.entries(readFields('the line', parsed))) {
      if (!columnsByKey.has(key) && columnsByKey.size < KEYS_MAX) columnsByKey.set(key, columnName(key));
      if (value !== null) cells.set(columnsByKey.get(key) ?? key, textOf(value));
    }
    return [{ line, cellCount: Infinity, cell: (column) => cells.get(column) || undefined }];
  };

  for await (const { first, lines } of readLines(source)) {
    yield lines.flatMap((text, index) => {
      try {
        return rowsOf(text, first + index);
      } catch (error) {
        throw located(error, nameOf(source), first + index);
      }
    });
  }
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  try {
    return JSON.stringify(value);
  } catch {
    return 'a value that is nested too deeply';
  }
}
