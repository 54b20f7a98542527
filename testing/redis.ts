import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { findProgram } from './needs.ts';

export interface TestRedis {
  readonly url: string;
  readonly port: number;
  /** It keeps nothing on disk, so all that it held is gone. */
  readonly kill: () => Promise<void>;
}

async function freePort(): Promise<number> {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

/** A Redis of the test's own on loopback, for a suite that declared the need. */
export async function startRedis(givenPort?: number): Promise<TestRedis> {
  const port = givenPort ?? (await freePort());
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const server = spawn(findProgram('redis'), args, {
    cwd: tmpdir(),
    env: {},
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  const kill = async () => {
    server.kill('SIGKILL');
    await exited;
  };
  let output = '';
  for await (const line of createInterface(server.stdout)) {
    if (line.includes('Ready to accept connections')) return { url: `redis://127.0.0.1:${port}`, port, kill };
    output += `${line}\n`;
  }
  throw new Error(`Redis did not start:\n${output}`);
}
