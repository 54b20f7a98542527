import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'vitest';
import { kills } from './disasters.ts';

async function runChaos(args: string[], onTestFinished) {
  const folder = mkdtempSync(path.join(tmpdir(), 'vigil-test-'));
  const child = spawn(process.execPath, [path.join(import.meta.dirname, 'main.ts'), ...args], {
    env: { ...process.env, TMPDIR: folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => {
    child.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const [printed] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return { code: child.exitCode, printed };
}

describe.concurrent('the chaos run', { timeout: 300_000 }, () => {
  test('passes through every disaster', async ({ expect, onTestFinished }) => {
    const { code, printed } = await runChaos([], onTestFinished);
    expect(code, printed).toBe(0);
    for (const disaster of [...Object.keys(kills), 'frozen engine', 'Postgres crash', 'wiped queue'])
      expect(printed).toContain(`${disaster} 1`);
    expect(Number(/^Orders: +(\d+)/m.exec(printed)![1])).toBeGreaterThanOrEqual(300);
    expect(printed).toMatch(/^Approvals: .*approved \d/m);
    expect(printed).toMatch(/^Baskets: .*complete \d/m);
    expect(printed).toMatch(/^Fills: .*confirmed \d/m);
  });

  test('catches the double of a client that resends', async ({ expect, onTestFinished }) => {
    const args = ['--seed', '7', '--orders', '100', '--kills', '0', '--resend'];
    const { code, printed } = await runChaos(args, onTestFinished);
    expect(code, printed).toBe(1);
    expect(printed).toContain('FAILED with seed 7');
    expect(printed).toMatch(/^- order [\da-f-]{36} was placed twice$/m);
  });
});
