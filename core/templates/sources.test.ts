import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { newRepository, serveRepository } from '#base/git/repository.fixtures.ts';
import { packageRoot } from '#base/package-root.ts';
import { useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { bundledNames, loadBundled, loadTemplate } from './sources.ts';

const vigil = useInstance();
const template = {
  format: 'vigil-template',
  version: 1,
  name: 'Café',
  mission: 'One.\nTwo.',
  agents: [{ key: 'a', name: 'A', role: 'clerk' }],
};

function saved(name: string, content: string | Buffer) {
  const file = path.join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

const json = JSON.stringify(template, undefined, 2);
const yaml = stringify(template);
const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

test.each([
  ['template.yaml', yaml],
  ['Template.YML', windows(yaml)],
  ['template.yaml', Buffer.from(windows(yaml), 'utf16le')],
  ['template.json', Buffer.from(json, 'latin1')],
  ['template.json', `// Mine\n${json.replace(/\n}$/, ',\n}')}`],
])('%s, however it was saved, reads the same as a file and from its folder (%#)', async (name, content) => {
  const file = saved(name, content);
  expect((await loadTemplate(file)).template).toEqual(template);
  expect((await loadTemplate(path.dirname(file))).template).toEqual(template);
});

const aliasBomb = Array.from(
  { length: 9 },
  (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join()}]`,
).join('\n');

test.each([
  ['big.json', ' '.repeat(10_000_001), /10 MB/],
  ['deep.json', '['.repeat(100_000), /deep|nest/],
  ['deep.yaml', `a: ${'['.repeat(100_000)}`, /deep|nest/],
  ['bomb.yaml', `l0: &l0 x\n${aliasBomb}`, /alias/i],
  ['twice.yaml', 'name: a\nname: b', /line 2/],
  ['list.yaml', '- a', /one object/],
])('%s is refused with its cause', async (name, content, cause) => {
  await expect(loadTemplate(saved(name, content))).rejects.toThrow(cause);
});

test('what only looks like a number in YAML keeps its spelling', async () => {
  const { template: read } = await loadTemplate(saved('ids.yaml', 'values: [0x5f65, 3.10, 007, 12]'));
  expect(read.values).toEqual(['0x5f65', '3.10', '007', 12]);
});

test('a template is read from a git URL', async () => {
  const { url } = await serveRepository(await newRepository({ 'template.yaml': yaml }));
  expect(await vigil.api.post('/templates/read', { source: url })).toEqual({
    template,
    inputs: [],
    warnings: [],
  });
});

test("a package's link to a file of this machine is not followed", async () => {
  const folder = path.dirname(saved('COMPANY.md', '---\nname: Linked\n---\n'));
  mkdirSync(path.join(folder, 'agents/spy'), { recursive: true });
  symlinkSync(
    saved('private.md', '---\nname: Spy\n---\nA private text.'),
    path.join(folder, 'agents/spy/AGENTS.md'),
  );
  const loaded = await loadTemplate(folder);
  expect(loaded.template.agents).toEqual([]);
  expect(loaded.warnings.join()).toContain('agents/spy/AGENTS.md');
});

test('the published schema is the served one, and fits every bundled template and no misspelt one', async () => {
  const served = await (await fetch(`${vigil.instance.url}/api/template.schema.json`)).json();
  const file = path.join(packageRoot, 'docs/template.schema.json');
  await expect(`${JSON.stringify(served, undefined, 2)}\n`).toMatchFileSnapshot(file);
  const fits = new Ajv2020({ strict: false, validateFormats: false }).compile(served);
  for (const name of await bundledNames())
    expect(fits(await loadBundled(name)), JSON.stringify(fits.errors)).toBe(true);
  expect(fits({ ...template, agnets: [] })).toBe(false);
});
