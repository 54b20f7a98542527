import { located, refuseLine } from '../problems.ts';
import { NumberCells } from './numbers.ts';
import { readRows, type Header, type Row } from './table.ts';
import { TimeCells } from './times.ts';

export interface Cells {
  readonly numbers: NumberCells;
  readonly times: TimeCells;
}

/**
 * Reads a table into memory. A value such as `1,200` or `03/04/2026` is read as the rest of the file shows,
 * on a second pass when that comes later, and is refused when nothing shows it.
 */
export async function readWholeTable<Value>(
  file: string,
  header: Header,
  valuesOf: (row: Row, cells: Cells) => readonly Value[],
): Promise<Value[]> {
  const cells: Cells = { numbers: new NumberCells(), times: new TimeCells() };
  const readAll = async (): Promise<Value[]> => {
    const values: Value[] = [];
    for await (const rows of readRows(file, header)) {
      for (const row of rows) {
        try {
          values.push(...valuesOf(row, cells));
        } catch (error) {
          throw located(error, file, row.line);
        }
      }
    }
    return values;
  };

  const values = await readAll();
  const habits = [cells.numbers.decimalMark, cells.times.dateOrder];
  for (const { doubt } of habits) if (doubt) throw refuseLine(file, doubt.line, doubt.problem);
  if (!habits.some((habit) => habit.guessed)) return values;
  values.length = 0;
  return readAll();
}
