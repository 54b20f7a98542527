import { execFile } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { runVigil } from '#testing/command.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';

const vigil = useInstance();
const read = (file: string) => readFileSync(path.join(packageRoot, file), 'utf8');
const exampleIn = (file: string, language: string) =>
  read(file).split(`\`\`\`${language}\n`)[1]!.split('```')[0]!;

test('the example template imports', async () => {
  const template = JSON.parse(exampleIn('docs/templates.md', 'json'));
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
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', exampleIn('docs/api.md', 'js')], {
    env,
  });
  expect(stdout).toBe('accepted []\n');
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
  const links = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      path.join(path.dirname(page), target!),
    ),
  );
  expect(links.filter((target) => !existsSync(path.join(packageRoot, target)))).toEqual([]);
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
