import { expect, test } from 'vitest';
import { readPackage } from './package.ts';
import { skillText } from './skills.fixtures.ts';

const file = (path: string, content: string | Uint8Array = '') => ({
  path,
  content: Buffer.from(content),
  executable: false,
});
const read = (main: string | Uint8Array, ...others: string[]) =>
  readPackage([file('SKILL.md', main), ...others.map((path) => file(path))], null);
const clean = skillText('base-rates', 'Count first.\nThen adjust.');

test.each([
  ['Windows line endings and a byte order mark', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ["Notepad's UTF-16", Buffer.from(`\uFEFF${clean}`, 'utf16le')],
  ['blank lines before it, and none at its end', `\n\n${clean.trim()}`],
  ['spaces after the dashes', clean.replaceAll('---', '---  ')],
  ['a quoted name, and other fields', clean.replace('name: base-rates', 'name: "base-rates"\nlicense: MIT')],
  ['a folded description', clean.replace('description: For', 'description: >\n  For\n ')],
])('a SKILL.md with %s reads the same as a clean one', async (_how, written) => {
  expect(await read(written)).toMatchObject({
    name: 'base-rates',
    description: 'For base-rates.',
    instructions: 'Count first.\nThen adjust.',
  });
});

test('a colon in a plain description is part of it', async () => {
  const { description } = await read(clean.replace('For base-rates.', 'Use when: pricing'));
  expect(description).toBe('Use when: pricing');
});

test.each([
  ['Count first.', 'must begin with a name and a description'],
  [clean.replace('name: base-rates\n', ''), 'name: is required'],
  [clean.replace('name: base-rates', 'name: ../Base'), 'lower-case letters'],
  [clean.replace('For base-rates.', 'x'.repeat(1_025)), 'at most 1024'],
  [clean.replace('name:', 'name: [\nx:'), 'is not YAML'],
  [clean.replace('name:', `x: ${'['.repeat(4_000)}\nname:`), 'is not YAML'],
  [skillText('empty', ''), 'must not be blank'],
  [Buffer.from([0xc3, 0x28]), 'UTF-8'],
])('a bad SKILL.md is refused with its cause (%#)', async (written, words) => {
  await expect(read(written)).rejects.toThrow(words);
});

test.each([
  [['../out'], 'not a plain path'],
  [['/etc/out'], 'not a plain path'],
  [['.Git/config'], 'not a plain path'],
  [['a\\b'], 'not a plain path'],
  [['skill.md'], 'another file'],
  [['a', 'a/b'], 'another file or of a folder'],
  [Array.from({ length: 100 }, (_, index) => `f${index}`), 'at most 100 files'],
])('files that could not be written safely are refused (%#)', async (paths, words) => {
  await expect(read(clean, ...paths)).rejects.toThrow(words);
});
