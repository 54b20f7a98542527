import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { clientOf, SNOW } from './client.fixtures.ts';
import { startKalshiSimulator } from './index.ts';

function newStateFile() {
  const folder = mkdtempSync(join(tmpdir(), 'kalshi-simulator-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'state.json');
}

test('keys, cash, orders, fills and positions outlive kill -9', async () => {
  const stateFile = newStateFile();
  const program = `
    const { startKalshiSimulator } = await import(process.argv[1]);
    console.log(JSON.stringify(await startKalshiSimulator({ moving: false, stateFile: process.argv[2] })));`;
  const entry = new URL('index.ts', import.meta.url).href;
  const child = spawn(process.execPath, ['--input-type=module', '-e', program, entry, stateFile], {
    env: {},
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const first = JSON.parse((await once(createInterface(child.stdout), 'line'))[0]);
  const everything = async ({ get }) => [
    await get('/portfolio/orders'),
    await get('/portfolio/fills'),
    await get('/portfolio/positions'),
    (await get('/portfolio/balance')).balance_breakdown,
  ];
  const client = clientOf(first.url, first);
  await client.place({ price: '0.99' });
  await client.place({ client_order_id: 'kept' });
  const before = await everything(client);
  child.kill('SIGKILL');
  await once(child, 'exit');

  const second = await startKalshiSimulator({ moving: false, stateFile });
  onTestFinished(() => second.close());
  const again = clientOf(second.url, first);
  expect(await everything(again)).toEqual(before);
  expect(await again.refusal({ client_order_id: 'kept' })).toBe('409 order_already_exists');
  second.control.setBook(`kalshi:${SNOW}`, { bids: [], asks: [{ price: '0.30', size: '4' }] });
  expect(second.control.records().positions).toMatchObject([{ size: '14' }]);
  expect(statSync(stateFile).mode & 0o777).toBe(0o600);
});

test('what closed during a stop is paid, and old races that nobody traded are forgotten', async () => {
  const stateFile = newStateFile();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const runThenWaitTwoDays = async (act) => {
    const simulator = await startKalshiSimulator({ stateFile });
    try {
      await act(simulator.control);
    } finally {
      await simulator.close();
    }
    vi.setSystemTime(Date.now() + 2 * 86_400_000);
  };
  const races = (control) =>
    control
      .markets()
      .filter(({ marketId }) => marketId.includes('SNAIL'))
      .map(({ marketId, status }) => `${marketId} ${status}`);
  await runThenWaitTwoDays((control) =>
    control.tradeByHand({ marketId: 'kalshi:SIMSNAIL-R1-Y', outcome: 'yes', side: 'buy', size: '1' }),
  );
  await runThenWaitTwoDays((control) => expect(control.records().positions).toEqual([]));
  await runThenWaitTwoDays(() => {});
  await runThenWaitTwoDays((control) =>
    expect(races(control)).toEqual([
      'kalshi:SIMSNAIL-R1-Y settled',
      'kalshi:SIMSNAIL-R1153-Y settled',
      'kalshi:SIMSNAIL-R1729-Y open',
    ]),
  );
});

test.each([
  ['{"format":', 'cannot be read'],
  ['{"format":"Kalshi simulator, version 0","state":{}}', 'was not written by'],
])('the state file %s is refused and left alone', async (text, reason) => {
  const stateFile = newStateFile();
  writeFileSync(stateFile, text);
  await expect(startKalshiSimulator({ stateFile })).rejects.toThrow(reason);
  expect(readFileSync(stateFile, 'utf8')).toBe(text);
});
