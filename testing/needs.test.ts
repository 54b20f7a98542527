import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { temporaryFolder } from './processes.ts';

const NEEDS_REDIS = `
import { describeNeeding } from ${JSON.stringify(path.join(packageRoot, 'testing/needs.ts'))};
describeNeeding(['redis'], 'the queue on Redis', () => { throw new Error('the body ran'); });`;

/** Runs one test file on a machine that has no outside programs. */
function runVitest(source: string, env = {}) {
  const root = temporaryFolder();
  fs.symlinkSync(path.join(packageRoot, 'node_modules'), path.join(root, 'node_modules'));
  fs.writeFileSync(path.join(root, 'one.test.ts'), source);
  fs.writeFileSync(
    path.join(root, 'vitest.config.mjs'),
    `import config from ${JSON.stringify(path.join(packageRoot, 'vitest.config.ts'))};
    export default { cacheDir: 'cache', test: { ...config.test, globalSetup: [] } };`,
  );
  const { status, stdout, stderr } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'], {
    cwd: root,
    env: { PATH: '/nowhere', NO_COLOR: '1', ...env },
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

test('a suite whose need is unmet is named with the reason, and its body does not run', () => {
  const { status, output } = runVitest(NEEDS_REDIS);
  expect(output).toContain('one.test.ts > the queue on Redis: redis-server is not on the PATH');
  expect(status).toBe(0);
});

test.each([
  [NEEDS_REDIS, 'may not be skipped: redis-server is not on the PATH'],
  ["import { test } from 'vitest'; test.skip('later', () => {});", 'one.test.ts > later: no reason given'],
])('VIGIL_TEST_NO_SKIPS fails a skip (%#)', (source, message) => {
  const { status, output } = runVitest(source, { VIGIL_TEST_NO_SKIPS: '1' });
  expect(output).toContain(message);
  expect(status).toBe(1);
});
