import { Refusal } from '#base/errors.ts';
import { quoted } from '../../frames/fields.ts';
import { framesAmong } from '../formats/json-lines.ts';
import type { Source } from '../text/bytes.ts';
import { mappedColumns, type ColumnMap } from './column-map.ts';
import { Columns } from './columns.ts';
import { findJsonHeader } from './json-rows.ts';
import { columnName, findHeader, type Header } from './table.ts';
import type { Table } from './whole-table.ts';

const COLUMNS_SHOWN_MAX = 12;

/** The fields that a kind of table must have, each with whatever supplies it in this header. */
export type Needs = (columns: Columns) => Readonly<Record<string, unknown>>;

function absentFrom(names: readonly string[], map: ColumnMap, needs: Needs): string[] {
  return Object.entries(needs(new Columns(names, map))).flatMap(([field, found]) => (found ? [] : field));
}

function headerThat(
  opening: readonly string[],
  fits: (columns: readonly string[]) => boolean,
): Header | undefined {
  return findHeader(opening, (names) => names.length > 1 && fits(names)) ?? findJsonHeader(opening, fits);
}

export function findTable(
  source: Source,
  opening: readonly string[],
  map: ColumnMap,
  needs: Needs,
): Table | undefined {
  const header = headerThat(opening, (names) => absentFrom(names, map, needs).length === 0);
  return header && { source, header, map };
}

/** What is wrong with a file that is no table at all, or whose nearest header lacks at most `absentMax` fields. */
export function whyNoHeader(
  opening: readonly string[],
  map: ColumnMap,
  needs: Needs,
  absentMax: number,
): string | undefined {
  const first = opening.find((line) => line.trim() !== '')?.trim();
  if (first === undefined) return 'it is empty';
  if (first.startsWith('PK\x03\x04'))
    return 'it is a workbook or a zip archive. Save it as CSV, or unpack it';
  if (first === '{' || first === '[' || first === '[{') {
    return 'it is JSON spread over many lines, and each line should hold one whole message or row';
  }
  if (/^\[?\{/.test(first) && framesAmong([first]).next().done) return 'its first line is not valid JSON';

  for (let count = 1; count <= absentMax; count++) {
    const near = headerThat(opening, (names) => absentFrom(names, map, needs).length <= count);
    if (!near) continue;
    const absent = absentFrom(near.columns, map, needs);
    const lacks = absent.map((field) => (map[field] ? quoted(map[field]) : field)).join(' or ');
    const fix = `--map ${absent.map((field) => `${field}=COLUMN`).join(',')}`;
    return `the header on line ${near.line} has no ${lacks} column, only ${listed(near.columns)}. Choose with ${fix}`;
  }
  return undefined;
}

/** A misspelt column would otherwise be passed over in silence. */
export function checkMapIsUsed(map: ColumnMap, headers: readonly (readonly string[])[]): void {
  for (const [key, column] of mappedColumns(map)) {
    if (headers.some((names) => names.includes(columnName(column)))) continue;
    const found = headers[0]
      ? `The columns are ${listed(headers[0])}`
      : 'No table of quotes or prices was given';
    throw new Refusal(
      'invalid_input',
      `--map takes ${key} from ${quoted(column)}, but there is no such column. ${found}.`,
    );
  }
}

function listed(columns: readonly string[]): string {
  const names = columns.filter(Boolean).map((name) => name.slice(0, 40));
  return names.slice(0, COLUMNS_SHOWN_MAX).join(', ') + (names.length > COLUMNS_SHOWN_MAX ? ' and more' : '');
}
