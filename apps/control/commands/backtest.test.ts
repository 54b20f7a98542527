import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { folderWith } from '#connectors/recordings/recordings.fixtures.ts';
import { runVigil } from '#testing/command.ts';

const QUOTES = `time,market,bid,ask,result
2026-05-04T10:00:00Z,kalshi:RAIN,0.48,0.50,
2026-05-04T10:01:00Z,kalshi:RAIN,0.48,0.50,
2026-05-04T12:00:00Z,kalshi:RAIN,,,yes
`;

const FILL = {
  at: '2026-05-04T10:01:00.000Z',
  market: 'kalshi:RAIN',
  outcome: 'yes',
  side: 'buy',
  price: '0.50',
  size: '25',
  fee: '0.4375',
};

const strategyWith = (body, before = '') => `import { defineStrategy } from 'vigil-desk/strategy';
${before}
export default defineStrategy({ name: 'mine', params: { p: { default: 0.5 } }, price(input) { ${body} } });`;

/** Runs in a folder of these files, with `./` standing for it. */
async function backtest(files, ...args) {
  const folder = folderWith({ 'quotes.csv': QUOTES, ...files });
  const placed = ['./quotes.csv', ...args].map((arg) => arg.replace(/^\.\//, `${folder}/`));
  return {
    ...(await runVigil(['backtest', ...placed])),
    read: (name) => readFileSync(path.join(folder, name), 'utf8'),
  };
}

test('--json prints one document, the same twice, whatever else the strategy does', async () => {
  const body = `console.log('thinking'); return { probability: input.params.p + Math.random() / 10, reason: 'A test.' };`;
  const files = { 'mine.ts': strategyWith(body, 'setInterval(() => {}, 1000);') };
  const run = () =>
    backtest(files, '--strategy', './mine.ts', '--param', 'p=0.7', '--json', '--report', './report.html');
  const [first, second] = await Promise.all([run(), run()]);
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('thinking') });
  expect(JSON.parse(first.stdout)).toMatchObject({ pnl: '12.0625', fees: '0.4375', fills: [FILL] });
  expect([second.stdout, second.read('report.html')]).toEqual([first.stdout, first.read('report.html')]);
});

test("the manual's strategy trades on its series, and the summary gives the verdict", async () => {
  const manual = readFileSync(path.join(packageRoot, 'docs/backtests.md'), 'utf8');
  const example = (language) => manual.split(`\`\`\`${language}\n`)[1].split('```')[0];
  const files = { 'mine.ts': example('ts'), 'rain.csv': example('csv') };
  const { stdout } = await backtest(files, '--strategy', './mine.ts', '--series', './rain.csv');
  expect(stdout).toMatch(/Profit after fees +\$12\.06/);
  expect(stdout).toContain('No evidence of edge: 1 event is too few');
});

test('forecasts come from a CSV, whose name stays text in the report', async () => {
  const name = '<img src=x onerror=alert(1)>.csv';
  const files = { [name]: 'time,market,mine\n2026-05-04T10:00:30Z,kalshi:RAIN,0.7\n' };
  const { stdout, read } = await backtest(
    files,
    '--forecasts',
    `./${name}`,
    '--data-map',
    'probability=mine',
    '--json',
    '--report',
    './report.html',
  );
  expect(JSON.parse(stdout)).toMatchObject({ fills: [FILL], scores: { forecasts: 1 } });
  const page = read('report.html');
  expect(page).toContain('Backtest of &#60;img src=x');
  expect(page).not.toMatch(/<(img|script|link)|https?:/);
  for (const part of ['Equity', 'Drawdown', 'Calibration', 'Assumptions', 'Fills'])
    expect(page).toContain(`<h2>${part}</h2>`);
});

test.each([
  [[], 'Say what to test'],
  [['--strategy', './stray.ts'], 'an error from outside price(): no server'],
  [['--strategy', './exits.ts'], 'ended the process before the backtest was done'],
  [['--strategy', './async.ts'], 'price() cannot be async'],
  [['--strategy', './imports.ts'], 'as in "./mine.ts"'],
  [['--strategy', 'nonesuch'], 'neither a .ts file nor a built-in strategy'],
  [['--strategy', './mine.ts'], 'Pricing kalshi:RAIN, the strategy "mine" threw Error: no data'],
  [['--strategy', './mine.ts', '--report', './quotes.csv'], 'a name that ends in .html'],
  [['--strategy', './mine.ts', '--report', './missing/report.html'], 'its folder does not exist'],
])('%j fails with one line', async (args, message) => {
  const { code, stdout, stderr } = await backtest(
    {
      'mine.ts': strategyWith(`throw new Error('no data');`),
      'exits.ts': strategyWith('process.exit(0);'),
      'async.ts': strategyWith('await 1; for (;;);').replace('price(', 'async price('),
      'imports.ts': strategyWith('', `import './mine';`),
      'stray.ts': strategyWith('', `void Promise.reject(new Error('no server'));`),
    },
    ...args,
    '--json',
  );
  expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
});
