import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../errors.ts';

const SQLITE_BUSY = 5;
// A process that was just killed takes a moment to let go.
const LOCK_WAIT_MS = 500;

// A lock that its caller forgot would otherwise be released by the garbage collector.
const heldLocks = new Set<DatabaseSync>();

/**
 * Takes the directory for this process, and returns the function that gives it back. SQLite is here only as
 * Node's one way to take a kernel file lock, which ends with its process and holds across containers.
 */
export function lockDataDir(dataDir: string): () => void {
  const lockFile = path.join(dataDir, 'lock');
  const pidFile = path.join(dataDir, 'pid');
  // Only when missing: closing any descriptor of the file would drop a lock that this process holds.
  if (!existsSync(lockFile)) closeSync(openSync(lockFile, 'a', 0o600));

  const lock = new DatabaseSync(lockFile, { timeout: LOCK_WAIT_MS });
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive');
    writeFileSync(pidFile, `${process.pid}\n`, { mode: 0o600 });
  } catch (error) {
    lock.close();
    throw isBusy(error) ? inUse(dataDir, pidFile) : error;
  }
  heldLocks.add(lock);

  return () => {
    if (!heldLocks.delete(lock)) return;
    rmSync(pidFile, { force: true });
    lock.close();
  };
}

function isBusy(error: unknown): boolean {
  return error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY;
}

function inUse(dataDir: string, pidFile: string): Refusal {
  const pid = existsSync(pidFile) ? readFileSync(pidFile, 'utf8').trim() : 'unknown';
  return new Refusal(
    'conflict',
    `The data directory ${dataDir} is in use by another Vigil (pid ${pid}). Stop it, or choose another directory with --data-dir.`,
  );
}
