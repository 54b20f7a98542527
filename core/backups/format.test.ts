import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BackupReader, checkBackup } from './format.ts';

const header = {
  format: 'vigil-backup',
  version: 1,
  takenAt: '2026-01-01T00:00:00.000Z',
  keyId: 'k',
  note: '',
  migrations: {},
};
const table = (rows: string[]) =>
  `{"table":"t","columns":["c"]}\n${rows.map((row) => `${row}\n`).join('')}\\.\n`;
const backupOf = (body: string, head: object = header) =>
  gzipSync(`${JSON.stringify(head)}\n${body}{"end":true}\n`);

test('rows come back whole, wherever the file is split', async () => {
  const row = fc
    .array(fc.constantFrom('a', '\\\\.', '.', '\u2028', '😀', '\t', '{"end":true}'))
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(
      fc.array(fc.array(row), { maxLength: 4 }),
      fc.integer({ min: 1, max: 40 }),
      async (tables, size) => {
        const bytes = gzipSync(`${JSON.stringify(header)}\n${tables.map(table).join('')}{"end":true}\n`, {
          level: 0,
        });
        const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
          bytes.subarray(index * size, (index + 1) * size),
        );
        using reader = new BackupReader(Readable.from(pieces));
        await reader.header();
        const read = [];
        while (await reader.nextTable())
          read.push((await Array.fromAsync(reader.rows())).join('').split('\n').slice(0, -1));
        expect(read).toEqual(tables);
      },
    ),
    { seed: 8, numRuns: 40 },
  );
});

const whole = backupOf(table(['one', 'two']));
const flipped = Buffer.from(whole);
flipped[whole.length - 6]! ^= 1;

test.each([
  ['some text', Buffer.from('hello'), 'not a Vigil backup'],
  ['another archive', gzipSync('x'.repeat(1_000_000)), 'not a Vigil backup'],
  ['a cut file', whole.subarray(0, -4), 'cut short'],
  ['a file with a changed bit', flipped, 'damaged'],
  ['a file with no end', gzipSync(`${JSON.stringify(header)}\n${table(['one'])}`), 'cut short'],
  ['a newer format', backupOf('', { format: 'vigil-backup', version: 2 }), 'newer version'],
])('%s is refused', async (_name, bytes, words) => {
  await expect(checkBackup(Readable.from([bytes]))).rejects.toThrow(words);
});
