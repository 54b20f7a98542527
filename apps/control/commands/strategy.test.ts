import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { runVigil } from '#testing/command.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';

const vigil = useInstance();
const A = 'kalshi:A';

const typeErrorsIn = (folder: string) =>
  spawnSync(path.join(packageRoot, 'node_modules/.bin/tsc'), ['-p', folder], { encoding: 'utf8' }).stdout;

test('a new strategy is typed in a folder of its own, and is never overwritten', async () => {
  const folder = temporaryFolder();
  const file = path.join(folder, 'long-shots.ts');
  expect(await runVigil(['strategy', 'new', path.join(folder, 'long-shots')])).toMatchObject({ code: 0 });
  const edited = readFileSync(file, 'utf8').replace('params.stretch', 'params.strech');
  writeFileSync(
    file,
    `import { ema } from 'technicalindicators';\nema({ values: [], period: 2 });\n${edited}`,
  );
  expect(typeErrorsIn(folder).trim().split('\n')).toEqual([
    expect.stringContaining("Did you mean 'stretch'"),
  ]);

  for (const [name, cause] of [
    [file, 'exists already'],
    [path.join(folder, "it's mine"), 'must be up to 64 letters'],
    [path.join(folder, 'trend'), 'is a built-in strategy'],
  ])
    expect(await runVigil(['strategy', 'new', name])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  expect(readFileSync(file, 'utf8')).toContain('strech');
}, 60_000);

test('a new strategy and a series from a spreadsheet reach a running desk', async () => {
  const folder = temporaryFolder();
  const company = await openFund(vigil.api, { recordings: [writeQuotes(folder, steady(A))], strategies: [] });
  const run = (...args: string[]) =>
    runVigil(['strategy', ...args], { VIGIL_URL: vigil.instance.url, VIGIL_TOKEN: ADMIN_TOKEN });
  const file = path.join(folder, 'mine.ts');
  await run('new', file);
  expect((await run('add', file, '--param', 'stretch=2')).stdout).toMatch(
    /^mine \(version \w+\) forecasts in shadow.\nParameters: stretch=2\n/,
  );
  await company.post(`/markets/${A}/pricings`);
  expect((await company.find('/forecasts')).probability).toBeCloseTo(0.49 ** 2 / (0.49 ** 2 + 0.51 ** 2), 9);
  expect(JSON.parse((await run('list', '--json')).stdout).items).toMatchObject([
    { name: 'mine', params: { stretch: 2 } },
  ]);

  const series = path.join(folder, 'rain.csv');
  writeFileSync(
    series,
    `\uFEFFTime;Market;Value\r\n2026-05-04 09:00;${A};0,25\r\n2026-05-04 09:30;${A};0,5\r\n`,
  );
  expect(await run('series', series)).toMatchObject({ code: 0 });
  expect(await company.list('/series')).toEqual([
    { name: 'rain', points: 2, firstAt: '2026-05-04T09:00:00.000Z', lastAt: '2026-05-04T09:30:00.000Z' },
  ]);
}, 60_000);
