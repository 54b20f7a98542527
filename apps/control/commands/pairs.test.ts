import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { judgePair } from '#strategies/pairs/judge.ts';
import { runVigil } from '#testing/command.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { readPairs } from './pairs-file.ts';

const pair = (kalshi: string, polymarket: string, more = {}) =>
  JSON.stringify({
    kalshi: { id: 'A', title: kalshi, ...more },
    polymarket: { id: '0xb', title: polymarket },
  });
const lines = [
  pair('Will Zoë Marsh resign before 2031?', 'Zoe Marsh resigns by December 31, 2030?'),
  pair('Will Zoë Marsh resign before 2031?', 'Will Zoe Marsh not resign before 2031?'),
  pair('Will Zoë Marsh resign before 2031?', 'Will Zoe Marsh resign before 2030?'),
  pair('Will Zoë Marsh resign before 2031?', 'Will Zoe Marsh \u001b[2Jretire before 2031?'),
];

function fileWith(content: string | Buffer): string {
  const file = path.join(temporaryFolder(), 'pairs.jsonl');
  writeFileSync(file, content);
  return file;
}
const read = (content: string | Buffer) => Array.fromAsync(readPairs(fileWith(content)));

test('--json prints a verdict for each line, in order', async () => {
  const { code, stdout, stderr } = await runVigil(['pairs', 'judge', fileWith(lines.join('\n')), '--json']);
  const reasons = expect.arrayContaining([expect.any(String)]);
  expect([code, stderr, JSON.parse(stdout)]).toEqual([
    0,
    '',
    [
      { verdict: 'same', direction: 'aligned', reasons },
      { verdict: 'same', direction: 'inverted', reasons },
      { verdict: 'different', reasons },
      { verdict: 'unsure', reasons },
    ],
  ]);
});

test('without it, each pair is shown with what differs', async () => {
  const { stdout } = await runVigil(['pairs', 'judge', fileWith(lines.join('\n\n'))]);
  expect(stdout).toMatch(
    /Line 5: different\n.*\n.*\n {2}✗ The time: "before 2031" at Kalshi, "before 2030" at Polymarket/,
  );
  expect(stdout).toMatch(/2 same, 1 unsure, 1 different\.\n$/);
  expect(stdout).not.toContain('\u001b');
});

test('a bad line gives one message and no half answer', async () => {
  const { code, stdout, stderr } = await runVigil([
    'pairs',
    'judge',
    fileWith(`${lines[0]}\n{"kalshi":`),
    '--json',
  ]);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^error: .*pairs\.jsonl, line 2: it is not JSON\. [^\n]*\n$/);
});

test.for([
  ['a byte-order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['gzip', (text) => gzipSync(text)],
  [
    'other field names',
    (text) => text.replaceAll('"title"', '"Title"').replaceAll('"kalshi"', '"extra":1,"Kalshi"'),
  ],
] as const)('a file with %s reads the same', async ([, save]) => {
  expect(await read(save(lines.join('\n')))).toEqual(await read(lines.join('\n')));
});

test("the manual's example is an inverted pair", async () => {
  const manual = readFileSync(path.join(packageRoot, 'docs/pairs.md'), 'utf8');
  const [{ kalshi, polymarket }] = await read(manual.split('```jsonl\n')[1]!.split('```')[0]!);
  expect(judgePair(kalshi, polymarket)).toMatchObject({ verdict: 'same', inverted: true });
});

test('a pipe reads the same as a file', async () => {
  const pipe = path.join(temporaryFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const [piped] = await Promise.all([Array.fromAsync(readPairs(pipe)), writeFile(pipe, lines.join('\n'))]);
  expect(piped).toEqual(await read(lines.join('\n')));
});

test.for([
  '2030-03-01T05:00:00Z',
  '2030-03-01 05:00',
  '2030-03-01T00:00:00.000-05',
  '1898571600',
  1898571600000,
])('the close time %j is read', async (time) => {
  const [{ kalshi }] = await read(pair('A', 'B', { close_time: time }));
  expect(kalshi.closeAtMs).toBe(Date.UTC(2030, 2, 1, 5));
});

test.for([
  ['[', 'line 1: it is not JSON. Write one whole pair on each line'],
  ['\nnull', 'line 2: it must be an object with "kalshi" and "polymarket"'],
  ['{"kalshi":{"id":"A","title":"B"}}', 'line 1: polymarket is missing'],
  [pair('A', 'B', { title: undefined }), 'line 1: kalshi.title is missing'],
  [pair('A', 'B', { rules: ['C'] }), 'line 1: kalshi.rules must be text'],
  [pair('A', 'B', { closeTime: '03/01/2030' }), 'line 1: kalshi.closeTime must be an ISO 8601 time'],
  [pair('A', 'B', { closeTime: '2030-02-30' }), 'line 1: kalshi.closeTime must be an ISO 8601 time'],
  [pair('A', 'B'.repeat(2 ** 20)), 'line 1: it is longer than 1 MiB'],
])('bad input %# is refused with its line and cause', async ([content, message]) => {
  await expect(read(content!)).rejects.toThrow(message);
});
