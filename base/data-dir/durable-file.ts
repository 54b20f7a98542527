import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, linkSync, openSync, readFileSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../errors.ts';

/** Makes a folder's list of names survive a power cut. */
export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Reads a one-line private file, first creating it if it is missing. The file appears whole or not at all,
 * and processes that race to create it all read the winner's line.
 */
export function readOrCreateLine(file: string, line: string): string {
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}.draft`;
    try {
      writeFileSync(draft, `${line}\n`, { mode: 0o600, flag: 'wx', flush: true });
      // Unlike a rename, a link never replaces what another process wrote.
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft, { force: true });
    }
    syncFolder(path.dirname(file));
  }
  return readFileSync(file, 'utf8').trim();
}
