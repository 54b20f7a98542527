import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { csvLines } from './csv.ts';

test.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', '\r=1', '  =1', '＝1'])(
  '%j is written as text',
  async (cell) => {
    expect(parse(await csvLines([[cell]]))).toEqual([[`'${cell}`]]);
  },
);

test('amounts stay amounts, and a semicolon cannot start a cell', async () => {
  expect(await csvLines([['-51.75', 'a;=1', null, false]])).toBe('-51.75,"a;=1",,false\r\n');
});
