import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { runVigil } from '#testing/command.ts';
import { steady, writeQuotes } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';

const vigil = useInstance();
const fundText = readFileSync(path.join(packageRoot, 'templates/prediction-market-fund.json'), 'utf8');
const remote = (args: string[], env = {}) =>
  runVigil(args, { VIGIL_URL: vigil.instance.url, VIGIL_TOKEN: ADMIN_TOKEN, ...env });

function saved(content: string | Buffer, name = 'template.json'): string {
  const file = path.join(temporaryFolder(), name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

test('a bundled template imports under a new name, on a recording, with its agents paused', async () => {
  const recording = writeQuotes(vigil.dataDir, steady('kalshi:A'));
  const args = [
    'prediction-market-fund',
    '--name',
    'Second',
    '--replay',
    recording,
    '--speed',
    '2',
    '--paused',
    '--json',
  ];
  const { code, stdout } = await remote(['import', ...args]);
  const { companyId, warnings } = JSON.parse(stdout);
  expect([code, warnings]).toEqual([0, []]);

  const company = vigil.api.inCompany(companyId);
  expect((await company.get('')).name).toBe('Second');
  expect(await company.get('/desk')).toMatchObject({
    mode: 'replay',
    source: 'recordings',
    speed: 2,
    bankroll: '10000.00',
  });
  expect(new Set((await company.list('/agents')).map(({ status }) => status))).toEqual(new Set(['paused']));
  expect(await company.find('/markets')).toMatchObject({ id: 'kalshi:A', bid: '0.48', ask: '0.50' });
});

test('a replay reads its table by --map', async () => {
  const table = saved('Wann;Markt;Geld, Cent;Brief\n14.03.2026 12:00;A;48;50\n');
  const map = ['--map', 'time=Wann,market=Markt,bid=Geld, Cent', '--map', 'ask=Brief,venue=kalshi'];
  const args = [
    'prediction-market-fund',
    '--name',
    'Mapped',
    '--replay',
    table,
    ...map,
    '--paused',
    '--json',
  ];
  const { companyId } = JSON.parse((await remote(['import', ...args])).stdout);
  const market = await vigil.api.inCompany(companyId).find('/markets');
  expect(market).toMatchObject({ id: 'kalshi:A', bid: '0.48', ask: '0.50' });
});

test('a file edited by hand on Windows imports from its folder, through the server of the data directory', async () => {
  const text = `\uFEFF${fundText.replace('"Prediction Market Fund"', '"Fonds für Märkte" /* ours */').replace('}]\n  }', '},],\n  }').replaceAll('\n', '\r\n')}`;
  const folder = path.dirname(saved(Buffer.from(text, 'utf16le')));
  const { stdout } = await runVigil(['import', folder, '--paused', '--json', '--data-dir', vigil.dataDir]);
  expect((await vigil.api.inCompany(JSON.parse(stdout).companyId).get('')).name).toBe('Fonds für Märkte');
});

test.each([
  ['an unknown name', () => 'hedge-fund', 'prediction-market-fund'],
  ['a cut-off file', () => saved(fundText.slice(0, 200)), ': it is not valid JSON'],
  ['a list', () => saved('[]'), 'one object'],
  ['a deep file', () => saved(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`), 'more than 20 levels'],
  ['a huge file', () => saved(' '.repeat(10_000_001)), '10 MB'],
  ['a wrong field', () => saved(fundText.replace('"30"', '"thirty"')), 'agents[1].monthlyBudget'],
])('%s is refused with its cause', async (_name, source, cause) => {
  const { code, stdout, stderr } = await remote(['import', source(), '--json']);
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining(cause)]);
  expect(stderr).not.toContain('    at ');
});

test('a command says when it has no server or no right token', async () => {
  const importing = ['import', 'prediction-market-fund'];
  expect((await runVigil([...importing, '--data-dir', temporaryFolder()])).stderr).toContain(
    'Vigil is not running',
  );
  expect((await remote(importing, { VIGIL_TOKEN: 'wrong' })).stderr).toContain('The token is wrong');
  expect((await remote(importing, { VIGIL_TOKEN: '' })).stderr).toContain('set VIGIL_TOKEN');
});

test('sign-in prints a link that opens the desk', async () => {
  const { stdout } = await runVigil(['sign-in', '--data-dir', vigil.dataDir]);
  const opened = await fetch(stdout.trim(), { redirect: 'manual' });
  expect([opened.headers.get('location'), opened.headers.getSetCookie().length]).toEqual(['/', 1]);
});
