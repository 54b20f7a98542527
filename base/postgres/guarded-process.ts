import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import type { Account } from './account.ts';

// The shell becomes the program, and leaves behind a watcher that interrupts it when our end of standard
// input closes. The kernel closes that end however we die.
const GUARD_SCRIPT = `exec 4<&0 </dev/null
trap 'exit 1' INT
( { read -r _ <&4; kill -s INT $$; } >/dev/null 2>&1 & )
exec "$@" 4<&-`;

export interface GuardedProcess {
  readonly pid: number | undefined;
  /** Resolves to whether it exited cleanly. */
  readonly exited: Promise<boolean>;
  hasExited(): boolean;
  /** Interrupts it, which to Postgres means a fast, clean shutdown. */
  readonly stop: () => Promise<void>;
  /** The last lines of its log, on one line. */
  lastWords(): string;
}

interface GuardedProgram {
  readonly program: string;
  /** The arguments, given the path by which the program can reach `folder`. */
  readonly args: (folderPath: string) => string[];
  readonly folder: string;
  readonly account: Account;
  readonly logFile: string;
}

const STOP_WAIT_MS = 30_000;

/** Runs a Postgres program that never outlives us, in its own session so that Ctrl-C does not reach it. */
export function spawnGuarded({ program, args, folder, account, logFile }: GuardedProgram): GuardedProcess {
  // A borrowed account may be unable to walk down to the folder, but it can enter by our descriptor.
  const folderPath = account.uid !== undefined && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  const folderDescriptor = openSync(folder, 'r');
  rmSync(logFile, { force: true });
  const log = openSync(logFile, 'ax', 0o600);
  const child = spawn('/bin/sh', ['-c', GUARD_SCRIPT, 'vigil-guard', program, ...args(folderPath)], {
    ...account,
    cwd: '/',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    detached: true,
    stdio: ['pipe', log, log, folderDescriptor],
  });
  closeSync(log);
  closeSync(folderDescriptor);

  let spawnFailure: string | undefined;
  const exited = new Promise<boolean>((resolve) => {
    child.once('exit', (code) => resolve(code === 0));
    child.on('error', (error) => {
      spawnFailure = error.message;
      resolve(false);
    });
  });
  return {
    pid: child.pid,
    exited,
    hasExited: () => child.exitCode !== null || child.signalCode !== null,
    async stop(): Promise<void> {
      child.kill('SIGINT');
      // An immediate shutdown loses nothing committed: the next start recovers from the write-ahead log.
      const impatience = setTimeout(() => child.kill('SIGQUIT'), STOP_WAIT_MS);
      await exited;
      clearTimeout(impatience);
    },
    lastWords: () => spawnFailure ?? quoteLog(logFile).replaceAll(folderPath, () => folder),
  };
}

function quoteLog(logFile: string): string {
  const lines = readFileSync(logFile, 'utf8').trim().split('\n').slice(-6);
  const unstamped = lines.map((line) => line.replace(/^\d{4}-\S+ \S+ \S+ \[\d+\] /, ''));
  return unstamped.join(' ').replaceAll(/\s+/g, ' ') || 'it logged nothing';
}
