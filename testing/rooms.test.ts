import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { temporaryFolder } from './processes.ts';

const NO_DATABASE = 'no-database-even-indirectly';

// A file, what it imports, and the rule that this breaks, if any.
const cases = [
  ['base/a.ts', '#markets/leaf.ts', 'base-imports-no-other-room'],
  ['markets/a.ts', '#base/money/leaf.ts'],
  ['markets/b.ts', '#base/leaf.ts', 'markets-imports-base-money'],
  ['markets/c.ts', 'node:assert/strict'],
  ['risk/a.ts', 'node:fs', 'pure-rooms-use-no-node-builtin-but-assert'],
  ['risk/b.ts', '../strategies/leaf.ts', 'risk-imports-markets-base-money'],
  ['strategies/a.ts', 'kysely', NO_DATABASE],
  ['strategies/b.ts', 'technicalindicators'],
  ['connectors/kalshi/a.ts', '#base/database/leaf.ts', NO_DATABASE],
  ['connectors/kalshi/b.ts', '#base/leaf.ts'],
  ['connectors/simulators/a.ts', '../kalshi/leaf.ts', 'connectors-simulators-imports-no-other-room'],
  ['connectors/simulators/b.ts', '#markets/leaf.ts', 'connectors-simulators-imports-no-other-room'],
  ['core/a.ts', '#markets/leaf.ts', 'core-imports-base'],
  ['core/a.test.ts', '#desk/leaf.ts'],
  ['core/b.ts', '#core/missing.ts', 'every-import-resolves'],
  ['core/c.ts', './leaf.fixtures.ts', 'source-imports-no-test-code'],
  ['core/loop-a.ts', './loop-b.ts', 'no-cycles'],
  ['core/loop-b.ts', './loop-a.ts'],
  ['desk/ledger.ts', 'pg'],
  ['desk/backtest/a.ts', '../ledger.ts', NO_DATABASE],
  ['desk/a.ts', '#workers/leaf.ts', 'desk-imports-base-markets-risk-strategies-connectors-core'],
  ['apps/control/a.ts', '#workers/leaf.ts'],
  ['apps/desk-ui/src/A.svelte', '../../../core/leaf.ts', 'apps-desk-ui-imports-no-other-room'],
] as const;

const roomsWithLeaf = 'base base/money base/database markets strategies connectors/kalshi core desk workers';

test('the room check finds each forbidden import, and no allowed one', () => {
  const root = temporaryFolder();
  const write = (file: string, content: string) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
  };
  for (const file of ['package.json', '.dependency-cruiser.cjs']) {
    fs.copyFileSync(path.join(packageRoot, file), path.join(root, file));
  }
  fs.symlinkSync(path.join(packageRoot, 'node_modules'), path.join(root, 'node_modules'));
  for (const room of roomsWithLeaf.split(' ')) write(`${room}/leaf.ts`, '');
  write('core/leaf.fixtures.ts', '');
  for (const [file, imported] of cases) {
    write(
      file,
      file.endsWith('.svelte') ? `<script lang="ts">import '${imported}';</script>` : `import '${imported}';`,
    );
  }

  const depcruise = path.join(packageRoot, 'node_modules/.bin/depcruise');
  const { status, stdout } = spawnSync(process.execPath, [depcruise, '.'], { cwd: root, encoding: 'utf8' });
  const found = [...stripVTControlCharacters(stdout).matchAll(/error (\S+): (\S+)/g)];
  expect(new Set(found.map(([, rule, file]) => `${file}: ${rule}`))).toEqual(
    new Set(cases.flatMap(([file, , rule]) => (rule ? `${file}: ${rule}` : []))),
  );
  expect(status).toBeGreaterThan(0);
}, 60_000);
