import { stat } from 'node:fs/promises';
import { ONE } from '#base/money/index.ts';
import { optionalText, unexpected, Unreadable } from '../frames/fields.ts';
import { checkMap, type ColumnMap, type ReadOptions } from './csv/column-map.ts';
import type { Field } from './csv/column-names.ts';
import { Columns } from './csv/columns.ts';
import { checkMapIsUsed, findTable, whyNoHeader, type Needs } from './csv/find-table.ts';
import { marketReader, NO_MARKET, priceReader, textIn, timeColumn, timeReader } from './csv/row-readers.ts';
import type { Row } from './csv/table.ts';
import { readWholeTable, type Cells } from './csv/whole-table.ts';
import { stemOf } from './formats/up-down.ts';
import { refuseFile, refuseLine } from './problems.ts';
import { nameOf, type Source } from './text/bytes.ts';
import { checkFitsInMemory, readOpening } from './text/opening.ts';

// Tables that a quant brings beside the recordings.

const NAME_LENGTH_MAX = 200;

/** With neither a market nor an event, it bears on every market. */
export interface SeriesRow {
  /** When the value became known. */
  readonly atMs: number;
  readonly name: string;
  readonly value: number;
  readonly marketId?: string | undefined;
  readonly eventId?: string | undefined;
}

export interface ForecastRow {
  readonly atMs: number;
  readonly marketId: string;
  readonly probability: number;
  readonly reason?: string | undefined;
}

export interface TimedRows<Value> {
  /** In order of time, and in the file's order within an instant. */
  readonly rows: Value[];
  readonly warnings: string[];
}

/** Reads `time, value`, and optionally `name, market, event`. A blank value is no observation. */
export function readSeriesFile(
  source: Source,
  { map = {} }: ReadOptions = {},
): Promise<TimedRows<SeriesRow>> {
  const stem = optionalText(stemOf(nameOf(source))) ?? 'series';
  return readTimedRows(source, map, ['value'], (columns, { numbers, times }) => {
    const [timeOf, marketOf] = [timeReader(columns, times), marketReader(columns)];
    const [value, name, event] = [columns.find('value')!, columns.find('name'), columns.find('event')];
    return (row) => {
      const text = row.cell(value.name);
      if (text === undefined) return [];
      return [
        {
          atMs: timeOf(row),
          name: shortText('name', textIn(row, name)) ?? stem,
          value: numbers.value(value.name, text, row.line),
          marketId: marketOf(row),
          eventId: shortText('event', textIn(row, event)),
        },
      ];
    };
  });
}

/** Reads `time, market, probability`, and optionally `reason`. A blank probability is no opinion. */
export function readForecastFile(
  source: Source,
  { map = {} }: ReadOptions = {},
): Promise<TimedRows<ForecastRow>> {
  return readTimedRows(source, map, ['market', 'probability'], (columns, { numbers, times }) => {
    const [timeOf, marketOf] = [timeReader(columns, times), marketReader(columns)];
    const [column, reason] = [columns.find('probability')!, columns.find('reason')];
    // A model that has gone wrong gives numbers above 1 too, so percentages are never guessed.
    const unit = column.unit ?? (map.prices === 'cents' ? 'cents' : 'dollars');
    const probabilityOf = priceReader({ ...column, unit }, numbers, '');
    return (row) => {
      let millionths;
      try {
        millionths = probabilityOf(row);
      } catch {
        const expected =
          'from 0 to 1, or a percentage such as 62%. For bare percentages give --map prices=cents';
        throw unexpected(column.name, row.cell(column.name), expected);
      }
      if (millionths === undefined) return [];
      const marketId = marketOf(row);
      if (marketId === undefined) throw new Unreadable(NO_MARKET);
      const probability = millionths / ONE;
      return [{ atMs: timeOf(row), marketId, probability, reason: optionalText(textIn(row, reason)) }];
    };
  });
}

function shortText(name: string, cell: string | undefined): string | undefined {
  if (cell === undefined || cell.length <= NAME_LENGTH_MAX) return optionalText(cell);
  throw unexpected(name, cell, `at most ${NAME_LENGTH_MAX} characters`);
}

async function readTimedRows<Value extends { atMs: number }>(
  source: Source,
  map: ColumnMap,
  fields: readonly Field[],
  start: (columns: Columns, cells: Cells) => (row: Row) => Value[],
): Promise<TimedRows<Value>> {
  checkMap(map);
  const file = nameOf(source);
  // A pipe could not be read twice. Any other trouble is for the reader to name.
  if (typeof source === 'string' && (await stat(source).catch(() => undefined))?.isFile() === false) {
    throw refuseFile(file, 'it is a folder, a pipe or a device, not a file');
  }
  const needs: Needs = (columns) => ({
    time: timeColumn(columns),
    ...Object.fromEntries(fields.map((field) => [field, columns.find(field) ?? columns.constant(field)])),
  });
  const opening = await readOpening(source);
  const table = findTable(source, opening, map, needs);
  if (!table) {
    const unknown = `it is not a CSV with the columns time, ${fields.join(', ')}`;
    throw refuseFile(file, whyNoHeader(opening, map, needs, 1) ?? unknown);
  }
  checkMapIsUsed(map, [table.header.columns]);
  await checkFitsInMemory(source);

  const warnings: string[] = [];
  const rows = await readWholeTable(
    table,
    (warning) => warnings.push(warning),
    (cells) => {
      const columns = new Columns(table.header.columns, map);
      const read = start(columns, cells);
      if (columns.doubt) throw refuseLine(file, table.header.line, columns.doubt);
      return read;
    },
  );
  if (rows.length === 0) throw refuseFile(file, `it is empty: no row has a ${fields.at(-1)}`);
  return { rows: rows.sort((a, b) => a.atMs - b.atMs), warnings };
}
