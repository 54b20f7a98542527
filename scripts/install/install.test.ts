import { execFile } from 'node:child_process';
import { globSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { Api } from '#testing/api.ts';
import { startProgram, temporaryFolder } from '#testing/processes.ts';

// The Node and npm of the machine, as a user has them, and not those that npm has put first for this script.
const PATH = process.env
  .PATH!.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const machine = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_|NODE_ENV|VITEST|DATABASE_URL|REDIS_URL|VIGIL_)/.test(name),
    ),
  ),
  PATH,
};

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd, env: machine, maxBuffer: 1e8 })).stdout;

const quotes = Array.from(
  { length: 200 },
  (_, second) => `${new Date(1.8e12 + second * 60_000).toISOString()},kalshi:EXAMPLE,0.79,0.80,500,500`,
);

async function expectItWorks(folder: string, vigil: string) {
  await run(folder, vigil, 'strategy', 'new', 'mine');
  writeFileSync(
    path.join(folder, 'quotes.csv'),
    ['time,market,bid,ask,bid_size,ask_size', ...quotes].join('\n'),
  );
  const report = JSON.parse(
    await run(folder, vigil, 'backtest', 'quotes.csv', '--strategy', 'mine.ts', '--json'),
  );
  expect(report.fills.length).toBeGreaterThan(0);

  const flags = ['--data-dir', path.join(folder, 'data')];
  const token = 'a-made-up-admin-token';
  const server = startProgram(vigil, ['start', '--port', '0', ...flags], {
    cwd: folder,
    env: { ...machine, VIGIL_ADMIN_TOKEN: token },
  });
  let url;
  while (!url) url = /running at (\S+)/.exec(await server.nextLine())?.[1];
  const api = new Api(url, token);
  const fund = api.inCompany((await api.find('/companies')).id);
  expect(await (await fetch(url)).text()).toContain('/_app/');
  await run(folder, vigil, 'strategy', 'add', 'mine.ts', ...flags);
  await fund.find('/fills', () => true, 60_000);
  await fund.find('/forecasts', ({ strategy }) => strategy === 'mine', 60_000);
  await run(folder, vigil, 'audit', 'verify', ...flags);
  server.child.kill('SIGINT');
  expect(await server.exited).toMatchObject({ code: 0 });
}

test('installed globally from a tarball, it runs the fund and backtests a strategy file', async () => {
  const folder = temporaryFolder();
  await run(packageRoot, 'npm', 'pack', '--pack-destination', folder);
  await run(
    folder,
    'npm',
    'install',
    '--global',
    '--prefix',
    'global',
    '--ignore-scripts',
    `./${globSync('*.tgz', { cwd: folder })[0]}`,
  );
  await expectItWorks(folder, path.join(folder, 'global/bin/vigil'));
});

test('installed into a project from a git URL, it does the same, and its types check', async () => {
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', `git+file://${packageRoot}`);
  await expectItWorks(folder, path.join(folder, 'node_modules/.bin/vigil'));
  expect(
    await run(
      folder,
      process.execPath,
      path.join(packageRoot, 'node_modules/typescript/bin/tsc'),
      '--project',
      '.',
    ),
  ).toBe('');
});
