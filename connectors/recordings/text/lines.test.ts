import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { delta, opening } from '../../kalshi/frames.fixtures.ts';
import { booksAfter, inspectRecordings } from '../index.ts';
import { limits } from '../limits.ts';
import { booksIn, fileWith, folderWith, jsonLines } from '../recordings.fixtures.ts';
import { readLines } from './lines.ts';

async function linesOf(content) {
  return (await Array.fromAsync(readLines(fileWith(content)))).flatMap(({ lines }) => lines);
}
const changes = Array.from({ length: 3_000 }, (_, second) => delta('A', second, 'yes', '0.40', '1'));
const tape = jsonLines([opening('A'), ...changes]);

test.each([
  ['UTF-8', (text) => text],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['gzip', (text) => gzipSync(text)],
  ['gzip with padding after it', (text) => Buffer.concat([gzipSync(text), Buffer.alloc(20_000)])],
  ['two joined gzips', (text) => Buffer.concat([gzipSync(text.slice(0, 11)), gzipSync(text.slice(11))])],
])('in %s, characters and line ends survive wherever a read splits them', async (_, encode) => {
  // Rows of an odd length put the ends of successive reads at every place in a row.
  const lines = Array.from({ length: 70_000 }, () => 'aé€𝄞b');
  expect((await linesOf(encode(lines.join('\r\n')))).join('|')).toBe(lines.join('|'));
});

test('a gzip that is cut off or damaged names the file and how far it could be read', async () => {
  const packed = gzipSync(tape);
  const cut = fileWith(packed.subarray(0, packed.length >> 1));
  await expect(booksIn(cut)).rejects.toThrow(
    new RegExp(`^${cut}, line 1[3-6]\\d\\d: the gzip data is cut off`),
  );
  expect(await booksIn(cut, 1_001)).toEqual({ 'kalshi:A': '1010@0.40 | 20@0.45 1@0.99' });
  packed[packed.length - 6] ^= 1;
  await expect(booksIn(fileWith(packed))).rejects.toThrow('the gzip data is damaged (incorrect data check)');
});

test('a broken line is refused, but one that a killed recorder left last is only pointed out', async () => {
  const broken = `${tape}{"type":"orderbook_de`;
  await expect(booksIn(fileWith(`${broken}\n${tape}`))).rejects.toThrow(/line 3002: .* is not valid JSON/);
  const { books, warnings } = await booksAfter([fileWith(broken)]);
  expect(books.get('kalshi:A').bids).toEqual([[400_000, 3_010e6]]);
  expect(warnings).toEqual([expect.stringContaining('line 3002 is cut off')]);
  expect(await booksIn(fileWith(tape.trimEnd()))).toEqual(await booksIn(fileWith(tape)));
});

const repeatedGzip = (text, times) => Buffer.concat(Array(times).fill(gzipSync(text)));
const quoteHeader = gzipSync('time,market,bid,ask\n');
const quote = '2026-03-14,kalshi:A,0.4,0.5\n';

test.each([
  [
    'a line',
    () => ({ 'a.jsonl': repeatedGzip('x'.repeat(2 ** 20), 4_000) }),
    'line 1: it is longer than 16 MiB',
  ],
  [
    'a gzip of one row repeated',
    () => ({ a: Buffer.concat([quoteHeader, repeatedGzip(quote.repeat(100_000), 1_000)]) }),
    'it unpacks to more than 200 times its size',
  ],
  [
    'a list of markets',
    () => ({ a: [opening('A')], 'markets.csv': `ticker,result\n${'x\n'.repeat(limits.heldLines)}` }),
    'up to 2,000,000 lines and 256 MiB',
  ],
  [
    'a stretch without times',
    () => ({ a: jsonLines([opening('A')]) + '{}\n'.repeat(limits.untimedMessages) }),
    'line 50001: more than 50,000 messages',
  ],
])('%s past the limit is refused', async (_, files, problem) => {
  await expect(inspectRecordings([folderWith(files())])).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining(problem),
  });
});
