import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '#testing/processes.ts';
import { makeCheckout } from './checkout.fixtures.ts';

test('a checkout is installed and built when, and only when, it needs to be', async () => {
  const { vigil, read, write, lockTool } = makeCheckout();
  const together = [1, 2].map(() => vigil(['start', '--json'], { NODE_ENV: 'production' }));
  for (const run of together) expect(JSON.parse(await run.nextLine()).args).toEqual(['start', '--json']);
  const progress = (await Promise.all(together.map((run) => run.allStderr()))).join('');
  expect(progress.match(/Installing|Building/g)?.toSorted()).toEqual(['Building', 'Installing']);
  expect(read('node_modules/tool/package.json')).toContain('1.0.0');
  expect(await vigil(['start']).allStderr()).toBe('');

  write('apps/desk-ui/src/page.txt', 'broken');
  expect(await vigil(['book']).allStderr()).toBe('');
  const broken = vigil(['start']);
  expect(await broken.allStderr()).toMatch(/the page is broken[^]*error: "npm run build .* failed/);
  expect((await broken.exited).code).toBe(1);

  write('apps/desk-ui/src/page.txt', 'second');
  lockTool('2.0.0');
  expect(await vigil(['start']).allStderr()).toMatch(/Updating dependencies[^]*Building/);
  expect(read('node_modules/tool/package.json')).toContain('2.0.0');
  expect(read('apps/desk-ui/build/page.txt')).toBe('second');
});

test('npm start trusts an install made by hand, runs where it was typed, and dies with npm', async () => {
  const { root, npm } = makeCheckout();
  fs.rmSync(path.join(root, 'apps/desk-ui/vite.config.ts'));
  await npm(['install', '--no-audit']).exited;
  const run = npm(['start', '--silent', '--', '--serve', 'two words'], 'scripts');
  const { pid, ...seen } = JSON.parse(await run.nextLine());
  expect(seen).toEqual({ cwd: path.join(root, 'scripts'), args: ['start', '--serve', 'two words'] });
  run.child.kill('SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await run.allStderr()).toBe('');
});

test('an older Node hands over to the bundled one, which shares its fate', async () => {
  const { root, vigil } = makeCheckout();
  const node20 = { PRETEND: '20.20.2' };
  expect(await vigil(['book'], node20).allStderr()).toContain('needs Node 24 or later. This is Node 20.20.2');

  const bundled = path.join(root, `node_modules/node-${process.platform}-${process.arch}/bin`);
  fs.mkdirSync(bundled, { recursive: true });
  fs.symlinkSync(process.execPath, path.join(bundled, 'node'));
  expect(await vigil(['book'], node20).exited).toEqual({ code: 0, signal: null });

  const stopped = vigil(['--serve'], node20);
  await stopped.nextLine();
  stopped.child.kill('SIGTERM');
  expect(await stopped.exited).toEqual({ code: 7, signal: null });

  const killed = vigil(['--serve'], node20);
  const { pid } = JSON.parse(await killed.nextLine());
  expect(pid).not.toBe(killed.child.pid);
  killed.child.kill('SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);

  const replaced = vigil(['book'], { PRETEND: '22.20.0,execve' });
  expect(JSON.parse(await replaced.nextLine())).toMatchObject({ pid: replaced.child.pid, args: ['book'] });
});
