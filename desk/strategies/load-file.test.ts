import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { folderWith } from '#connectors/recordings/recordings.fixtures.ts';

const IMPORT = "import { defineStrategy } from 'vigil-desk/strategy';\n";
const exporting = (fields = "name: 'mine'") => `export default defineStrategy({ ${fields}, price() {} });\n`;
const SOUND = IMPORT + exporting();

const cases = {
  'commonjs/plain.ts': [SOUND, /^mine$/],
  'node_modules/plain.js': [SOUND, /^mine$/],
  'bom.ts': [`\ufeff${SOUND.replaceAll('\n', '\r\n')}`, /^mine$/],
  'utf-16.ts': [Buffer.from(`\ufeff${SOUND}`, 'utf16le'), /^mine$/],
  'enum.ts': [`enum Side { Yes }\n${SOUND}`, /^mine$/],
  'indicators.ts': [
    `import { SMA } from 'technicalindicators';\n${IMPORT}${exporting('name: SMA.name')}`,
    /^SMA$/,
  ],
  'awaits.ts': [`await 1;\n${SOUND}`, /^mine$/],
  'syntax.ts': [`${IMPORT}\nconst = 1;`, /syntax\.ts cannot be loaded: line 3: /],
  'throws.ts': [`throw new Error('no data');\n${SOUND}`, /cannot be loaded: no data$/],
  'no-default.ts': ['export const price = 1;', /must have `export default defineStrategy/],
  'name.ts': [IMPORT + exporting("name: 'my strategy'"), /has a mistake in name: /],
  'default.ts': [
    IMPORT + exporting("name: 'mine', params: { p: { default: 2, max: 1 } }"),
    /params\.p\.default: must be at most 1/,
  ],
  'large.ts': [SOUND.padEnd(256 * 1_024 + 1), /is over 256 KB/],
  'endless-loop.ts': [`for (;;);\n${SOUND}`, /still running after 0\.3 s/],
  'endless-wait.ts': [`await new Promise(() => {});\n${SOUND}`, /still running after 0\.3 s/],
};

// In a process of its own, because Vitest loads modules in its own way.
test('a strategy file loads from any folder, or is refused with the cause', () => {
  const files = Object.entries(cases).map(([name, [content]]) => [name, content]);
  const cwd = folderWith({ ...Object.fromEntries(files), 'commonjs/package.json': '{"type":"commonjs"}' });
  const program = `const { loadStrategy } = await import(${JSON.stringify(new URL('load-file.ts', import.meta.url))});
    for (const file of process.argv.slice(1)) {
      const loaded = loadStrategy(file, file.startsWith('endless') ? 300 : undefined);
      console.log(await loaded.then(({ name }) => name, ({ message }) => message));
    }`;
  const printed = execFileSync(
    process.execPath,
    ['--input-type=module', '-e', program, ...Object.keys(cases)],
    { cwd, encoding: 'utf8' },
  );
  expect(printed.trim().split('\n')).toEqual(
    Object.values(cases).map(([, said]) => expect.stringMatching(said)),
  );
});
