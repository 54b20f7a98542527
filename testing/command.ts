import path from 'node:path';
import { text } from 'node:stream/consumers';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { Api } from './api.ts';
import { ADMIN_TOKEN } from './instance.ts';
import { startProgram } from './processes.ts';

const main = path.join(packageRoot, 'apps/control/main.ts');

/** Only what the test gives, and a home that holds no data directory. */
const environment = (env: NodeJS.ProcessEnv) => ({
  PATH: process.env.PATH,
  HOME: '/nonexistent',
  NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
  ...env,
});

/** Runs a `vigil` command to its end. */
export async function runVigil(args: string[], env: NodeJS.ProcessEnv = {}, input = '') {
  const child = spawn(process.execPath, [main, ...args], {
    env: environment(env),
  });
  child.stdin.on('error', () => undefined).end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}

/** Runs `vigil start` on a free port until it prints its sign-in link. It is stopped when the test ends. */
export async function startVigil(args: string[], env: NodeJS.ProcessEnv = {}) {
  const program = startProgram(process.execPath, [main, 'start', '--port', '0', ...args], {
    env: environment({ VIGIL_ADMIN_TOKEN: ADMIN_TOKEN, ...env }),
  });
  const stop = (signal: NodeJS.Signals = 'SIGINT') => {
    program.child.kill(signal);
    return program.exited;
  };
  onTestFinished(async () => void (await stop()));

  let printed = '';
  while (!printed.includes('Sign in: ')) printed += `${await program.nextLine()}\n`;
  const signInUrl = /Sign in: (\S+)/.exec(printed)![1]!;
  const url = new URL(signInUrl).origin;
  return { ...program, printed, signInUrl, url, api: new Api(url, ADMIN_TOKEN), stop };
}

/** Runs `vigil worker` until it says that it is running. It is stopped when the test ends. */
export async function startWorker(args: string[], env: NodeJS.ProcessEnv) {
  const program = startProgram(process.execPath, [main, 'worker', ...args], { env: environment(env) });
  const url = /running at (\S+),/.exec(await program.nextLine())![1]!;
  return { ...program, url };
}
