import { randomBytes } from 'node:crypto';
import { access, constants, mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { codeOf, messageOf, Refusal } from '../errors.ts';
import { readOrCreateLine } from './durable-file.ts';

/** Goes up when the directory's layout changes in a way that an older Vigil would misread. */
const FORMAT_VERSION = 1;

const reasonByCode: Record<string, string> = {
  EEXIST: 'it is not a directory',
  ENOTDIR: 'part of its path is not a directory',
  EACCES: 'this user may not write to it',
  EPERM: 'this user may not write to it',
  EROFS: 'its file system is read-only',
  ENOSPC: 'its disk is full',
};

export interface DataDir {
  /** Absolute. */
  readonly path: string;
  readonly release: () => Promise<void>;
}

export function defaultDataDir(): string {
  const chosen = process.env.VIGIL_DATA_DIR;
  return chosen ? path.resolve(chosen) : path.join(homedir(), '.vigil');
}

/** Creates the directory if need be, and holds it against every other Vigil until released. */
export async function openDataDir(givenPath: string): Promise<DataDir> {
  if (givenPath.trim() === '') throw new Refusal('invalid_input', 'The path of the data directory is empty.');
  const dataDir = path.resolve(givenPath);
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
    checkFormat(dataDir);
    // Commands that only read a secret need not load the lock's library.
    const { lockDataDir } = await import('./lock.ts');
    const unlock = lockDataDir(dataDir);
    return { path: dataDir, release: () => Promise.try(unlock) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const reason = reasonByCode[codeOf(error) ?? ''] ?? messageOf(error);
    throw new Refusal('invalid_input', `Cannot use ${dataDir} as the data directory: ${reason}.`, {
      cause: error,
    });
  }
}

function checkFormat(dataDir: string): void {
  const file = path.join(dataDir, 'format-version');
  const version = readOrCreateLine(file, String(FORMAT_VERSION));
  if (!/^[1-9]\d{0,5}$/.test(version)) {
    throw new Refusal('invalid_input', `${file} is damaged: it should hold the directory's format number.`);
  }
  if (Number(version) > FORMAT_VERSION) {
    throw new Refusal(
      'conflict',
      `The data directory ${dataDir} was written by a newer Vigil (format ${version}; this one reads format ${FORMAT_VERSION}). Upgrade Vigil.`,
    );
  }
}

/** The secret kept in a file that only this user can read. A new one is 32 random bytes in hex. */
export function readOrCreateSecret(dataDir: string, fileName: string): string {
  const file = path.join(dataDir, fileName);
  let secret: string;
  try {
    secret = readOrCreateLine(file, randomBytes(32).toString('hex'));
  } catch (error) {
    throw new Refusal('unavailable', `Cannot read or create ${file}: ${messageOf(error)}`, { cause: error });
  }
  // Replacing it would lose whatever the old one encrypted.
  if (secret === '') throw new Refusal('unavailable', `${file} is empty. Restore it from your copy.`);
  return secret;
}
