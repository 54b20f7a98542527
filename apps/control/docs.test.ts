import { execFile } from 'node:child_process';
import { existsSync, globSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { entryPath } from '#base/entries.ts';
import { packageRoot } from '#base/package-root.ts';
import { runVigil, startVigil } from '#testing/command.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { examplesIn, readSource as read } from '#testing/docs.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';

const vigil = useInstance();

const commandsIn = (file: string) => read(file).match(/^vigil .*/gm)!;

test('the example template imports', async () => {
  const template = JSON.parse(examplesIn('templates', 'json')[0]!);
  const company = vigil.api.inCompany(
    (await vigil.api.post('/imports', { template, paused: true })).companyId,
  );
  expect(await company.get('/desk')).toMatchObject({
    bankroll: '200.00',
    limits: { orderLoss: '0.02', deskLoss: '0.6' },
  });
});

test('the example proposal is accepted', async () => {
  const company = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, steady('kalshi:EXAMPLE'))],
  });
  const env = {
    VIGIL_URL: vigil.instance.url,
    VIGIL_TOKEN: ADMIN_TOKEN,
    VIGIL_COMPANY_ID: company.companyId,
  };
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', examplesIn('api', 'js')[0]!], {
    env,
  });
  expect(stdout).toBe('accepted []\n');
});

test("the commands in the three users' guides run, one after another", { timeout: 120_000 }, async () => {
  const folder = temporaryFolder();
  const env = { VIGIL_DATA_DIR: path.join(folder, 'data'), VIGIL_ADMIN_TOKEN: ADMIN_TOKEN };
  mkdirSync(path.join(folder, 'recordings'));
  writeQuotes(path.join(folder, 'recordings'), steady('kalshi:EXAMPLE'));
  const [onboard, start, ...forOperators] = commandsIn('docs/operators.md');
  const run = (line: string) =>
    promisify(execFile)('sh', ['-c', `vigil() { "$0" "$MAIN" "$@"; }; ${line}`, process.execPath], {
      cwd: folder,
      env: { ...env, PATH: process.env.PATH, MAIN: entryPath('main') },
    });
  await run(onboard!);
  expect(start).toBe('vigil start');
  const { api } = await startVigil([], env);
  // The guides of quants and traders are written for one company.
  for (const line of [...commandsIn('docs/quants.md'), ...commandsIn('docs/traders.md'), ...forOperators])
    await run(line);
  expect(await api.list('/companies')).toHaveLength(2);
  expect(['report.html', 'first.backup'].filter((file) => !existsSync(path.join(folder, file)))).toEqual([]);
});

test('every metric is in the manual', () => {
  const names = [...vigil.instance.core.registry.metrics.keys()];
  expect([...read('docs/watching.md').matchAll(/`(vigil_\w+)`/g)].map(([, name]) => name).sort()).toEqual(
    names.sort(),
  );
});

test('every command, flag of start, setting and measure is in the manual', async () => {
  const [commands, flags] = await Promise.all([runVigil(['--help']), runVigil(['start', '--help'])]);
  const named = [
    ...[...commands.stdout.matchAll(/^ {2}(?!help)([a-z][\w-]+)/gm)].map(([, name]) => `vigil ${name}`),
    ...[...flags.stdout.matchAll(/^ {2}(--[\w-]+)/gm)].map(([, flag]) => flag),
    ...[...read('base/settings.ts').matchAll(/read\w*\('(\w+)'/g)].map(([, name]) => name),
  ];
  expect(named).toEqual(expect.arrayContaining(['vigil start', '--port', 'REDIS_URL']));
  expect(named.filter((name) => !read('docs/running.md').includes(`\`${name}`))).toEqual([]);
  const measures = [...vigil.instance.core.registry.measures.keys()];
  expect(measures.filter((name) => !read('docs/fund.md').includes(`\`${name}\``))).toEqual([]);
});

test('every link between pages leads somewhere, and the README lists every page', () => {
  const pages = globSync('docs/*.md', { cwd: packageRoot });
  const links = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      path.join(path.dirname(page), target!),
    ),
  );
  expect(links.filter((target) => !existsSync(path.join(packageRoot, target)))).toEqual([]);
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
