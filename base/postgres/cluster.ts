import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { syncFolder } from '../data-dir/durable-file.ts';
import { Refusal } from '../errors.ts';
import { handOver, type Account } from './account.ts';
import type { Binaries } from './binaries.ts';
import { spawnGuarded } from './guarded-process.ts';

export const SUPERUSER = 'vigil';

// The password lives inside the cluster, so that the two are made, copied and deleted together.
const PASSWORD_FILE = 'vigil-password';

/** The Postgres version that made the cluster, or undefined when there is no cluster yet. */
export function clusterMajor(clusterDir: string): number | undefined {
  if (!existsSync(clusterDir) || readdirSync(clusterDir).length === 0) return undefined;
  const versionFile = path.join(clusterDir, 'PG_VERSION');
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : 0;
  if (major > 0) return major;
  throw new Refusal('conflict', `${clusterDir} is not a Postgres database: it has no valid PG_VERSION file.`);
}

export function clusterPassword(clusterDir: string): string {
  return readFileSync(path.join(clusterDir, PASSWORD_FILE), 'utf8').trim();
}

/** Builds the cluster in a draft folder and moves it into place whole, so an interruption leaves none. */
export async function createCluster(clusterDir: string, binaries: Binaries, account: Account): Promise<void> {
  const draft = mkdtempSync(`${clusterDir}.draft-`);
  try {
    const password = randomBytes(24).toString('hex');
    writeFileSync(path.join(draft, PASSWORD_FILE), `${password}\n`, { mode: 0o600, flush: true });
    handOver(draft, account);
    const initdb = spawnGuarded({
      program: path.join(binaries.binDir, 'initdb'),
      args: (draftPath) => [
        `--pgdata=${draftPath}/cluster`,
        `--pwfile=${draftPath}/${PASSWORD_FILE}`,
        `--username=${SUPERUSER}`,
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--locale=C',
        '--data-checksums',
      ],
      folder: draft,
      account,
      logFile: `${clusterDir}.log`,
    });
    if (!(await initdb.exited)) {
      throw new Refusal('unavailable', `Postgres could not create ${clusterDir}: ${initdb.lastWords()}`);
    }
    const built = path.join(draft, 'cluster');
    renameSync(path.join(draft, PASSWORD_FILE), path.join(built, PASSWORD_FILE));
    syncFolder(built);
    renameSync(built, clusterDir);
    syncFolder(path.dirname(clusterDir));
  } finally {
    await removeDrafts(clusterDir);
  }
}

async function removeDrafts(clusterDir: string): Promise<void> {
  const { dir, base } = path.parse(clusterDir);
  for (const name of readdirSync(dir).filter((entry) => entry.startsWith(`${base}.draft-`))) {
    await rm(path.join(dir, name), { recursive: true, force: true, maxRetries: 5 });
  }
}
