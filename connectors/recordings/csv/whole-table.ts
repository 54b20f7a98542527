import { located, refuseLine, type Warn } from '../problems.ts';
import { nameOf, type Source } from '../text/bytes.ts';
import type { ColumnMap } from './column-map.ts';
import { readJsonRows } from './json-rows.ts';
import { NumberCells } from './numbers.ts';
import { readRows, type Header, type Row } from './table.ts';
import { TimeCells } from './times.ts';

export interface Cells {
  readonly numbers: NumberCells;
  readonly times: TimeCells;
}

export interface Table {
  readonly source: Source;
  readonly header: Header;
  readonly map: ColumnMap;
}

/**
 * Passes each row to the reader that `start` makes. A value such as `1,200`, `03/04/2026` or a price of `1` is
 * read as the rest of the file shows, and is refused when nothing shows it. When that is shown only later,
 * the table is read again, and `start` must then begin afresh.
 */
export async function scanTable(
  { source, header, map }: Table,
  warn: Warn,
  start: (cells: Cells) => (row: Row) => void,
): Promise<void> {
  const file = nameOf(source);
  const cells: Cells = { numbers: new NumberCells(map), times: new TimeCells(map) };
  const readAll = async (): Promise<void> => {
    const take = start(cells);
    for await (const rows of header.delimiter ? readRows(source, header) : readJsonRows(source)) {
      for (const row of rows) {
        try {
          take(row);
        } catch (error) {
          throw located(error, file, row.line);
        }
      }
    }
  };

  await readAll();
  const units = [...cells.numbers.units.values()];
  const habits = [cells.numbers.decimalMark, cells.times.dateOrder, ...units];
  for (const { doubt } of habits) if (doubt) throw refuseLine(file, doubt.line, doubt.problem);
  for (const { remark } of units) if (remark) warn(`${file}, line ${remark.line}: ${remark.problem}.`);
  if (habits.some((habit) => habit.guessed)) await readAll();
}

/** Reads a table into memory. */
export async function readWholeTable<Value>(
  table: Table,
  warn: Warn,
  start: (cells: Cells) => (row: Row) => readonly Value[],
): Promise<Value[]> {
  let values: Value[] = [];
  await scanTable(table, warn, (cells) => {
    const valuesOf = start(cells);
    values = [];
    return (row) => values.push(...valuesOf(row));
  });
  return values;
}
