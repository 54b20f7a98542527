import { readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Refusal } from '../errors.ts';

// The guard of a killed Vigil signals at once, so a server that is not stopping by now has no guard.
const SIGNAL_WAIT_MS = 3_000;
const SHUTDOWN_WAIT_MS = 60_000;

const pidFileOf = (clusterDir: string): string => path.join(clusterDir, 'postmaster.pid');

/** What Postgres says of itself. The status is `starting`, `ready` or `stopping` once it has one. */
export function readPidFile(clusterDir: string): { pid: number; status: string | undefined } | undefined {
  try {
    const lines = readFileSync(pidFileOf(clusterDir), 'utf8').split('\n');
    return { pid: Number(lines[0]), status: lines[7]?.trim() };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Waits until the cluster's previous server is gone, and clears what a killed one left behind. */
export async function outwaitPreviousServer(clusterDir: string): Promise<void> {
  const startedAtMs = performance.now();
  for (let previous = readPidFile(clusterDir); previous; previous = readPidFile(clusterDir)) {
    if (!mayBeServing(previous.pid, clusterDir)) {
      // Postgres would mistake a zombie, or a stranger that was given the same pid, for a live server.
      rmSync(pidFileOf(clusterDir), { force: true });
      return;
    }
    const waitMs = previous.status === 'stopping' ? SHUTDOWN_WAIT_MS : SIGNAL_WAIT_MS;
    if (performance.now() - startedAtMs > waitMs) {
      throw new Refusal(
        'conflict',
        `Another Postgres (pid ${previous.pid}) is using ${clusterDir}. Stop it with: kill -INT ${previous.pid}`,
      );
    }
    await sleep(10);
  }
}

/** Errs towards yes, because two servers on one cluster would corrupt it. */
function mayBeServing(pid: number, clusterDir: string): boolean {
  if (!Number.isInteger(pid) || pid === 0) return false;
  try {
    // Postgres writes its pid negated when it runs in single-user mode.
    const livePid = Math.abs(pid);
    if (process.platform !== 'linux') return process.kill(livePid, 0);
    if (!/^\d+ \((postgres|postmaster)\) [^Z]/.test(readFileSync(`/proc/${livePid}/stat`, 'utf8')))
      return false;
    const itsFolder = statSync(`/proc/${livePid}/cwd`);
    const ourFolder = statSync(clusterDir);
    return itsFolder.dev === ourFolder.dev && itsFolder.ino === ourFolder.ino;
  } catch (error) {
    return codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ESRCH';
  }
}
