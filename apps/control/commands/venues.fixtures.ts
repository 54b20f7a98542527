import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Command } from 'commander';
import { onTestFinished } from 'vitest';
import { fileWith } from '#connectors/recordings/recordings.fixtures.ts';
import { startKalshiSimulator } from '#connectors/simulators/kalshi/index.ts';
import { startPolymarketSimulator } from '#connectors/simulators/polymarket/index.ts';

/** Both simulators, standing still, and the flags that lead to them. */
export async function startVenues() {
  const kalshi = await startKalshiSimulator({ moving: false });
  const polymarket = await startPolymarketSimulator({ moving: false });
  onTestFinished(async () => void (await Promise.all([kalshi.close(), polymarket.close()])));
  const key = ['--kalshi-key-id', kalshi.keyId, '--kalshi-key-file', fileWith(kalshi.privateKey)];
  return { kalshi, polymarket, key, urls: ['--kalshi-url', kalshi.url, '--polymarket-url', polymarket.url] };
}

export const idsWith = ({ control }, status) =>
  control.markets().flatMap((market) => (market.status === status ? [market.marketId] : []));

/** A `vigil` command that the test can interrupt. */
export function launchVigil(args) {
  const child = spawn(process.execPath, [path.join(import.meta.dirname, '../main.ts'), ...args], { env: {} });
  onTestFinished(() => void child.kill('SIGKILL'));
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (printed[name] += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...printed }));
  return { child, printed, ended };
}

/** Why a command refuses these arguments. Both venues are a closed port on this machine unless they say otherwise. */
export async function refusalOf(addCommand, args) {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addCommand(program);
  // A command listens for signals for good, which would keep this process from being stopped.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const before = process.listeners(signal);
    onTestFinished(() => {
      for (const added of process.listeners(signal)) if (!before.includes(added)) process.off(signal, added);
    });
  }
  const closed = [
    '--kalshi-url',
    'http://127.0.0.1:1/trade-api/v2',
    '--polymarket-url',
    'http://127.0.0.1:1',
  ];
  return program.parseAsync([program.commands[0].name(), ...closed, ...args], { from: 'user' }).then(
    () => 'It was accepted.',
    (error) => error.message,
  );
}
