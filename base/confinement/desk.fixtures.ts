import type { SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { TestUser } from '#testing/processes.ts';
import type { LocalCommand } from './index.ts';

export const shell = (script: string, ...args: string[]) => ({
  command: 'sh',
  args: ['-c', script, 'sh', ...args],
});
export const node = (script: string) => ({ command: 'node', args: ['-e', script] });

/** A data directory with a secret in it, and the means to run commands as a server that owns it would. */
export function makeDesk(user: TestUser, dataDir = user.folder()) {
  const secretFile = path.join(dataDir, 'secret-key');
  fs.writeFileSync(secretFile, 'the secret');
  const defaults = {
    env: {},
    workspace: path.join(dataDir, 'workspaces/one'),
    hiddenPaths: [dataDir],
    apiSocketPath: path.join(user.folder(), 'api.sock'),
    apiPort: 4100,
  };

  async function start(commands: Partial<LocalCommand>[], options?: SpawnOptions) {
    const args = commands.map((command) => JSON.stringify({ ...defaults, ...command }));
    const host = user.start('base/confinement/host.fixtures.ts', args, options);
    const next = async () => JSON.parse(await host.nextLine());
    const status = await next();
    async function finish() {
      const lines: string[] = [];
      for (let report = await next(); ; report = await next()) {
        if (!('line' in report)) return { lines, ...report };
        lines.push(report.line);
      }
    }
    return { child: host.child, status, next, finish };
  }

  const run = async (command: Partial<LocalCommand>, options?: SpawnOptions) =>
    (await start([command], options)).finish();
  return { dataDir, secretFile, defaults, start, run };
}

export async function listenOnLoopback(): Promise<number> {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}
