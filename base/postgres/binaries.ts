import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, Refusal } from '../errors.ts';
import type { Account } from './account.ts';
import { bundledBinDir, copyWithinReach, restoreLibraryLinks } from './bundled-binaries.ts';

const MAJOR_MIN = 15;
const DEBIAN_VERSIONS_DIR = '/usr/lib/postgresql';
const ROOT_CACHE_DIR = '/var/cache/vigil';

export interface Binaries {
  readonly binDir: string;
  readonly major: number;
}

/** The first Postgres that the account can run and that fits the cluster, if there already is one. */
export function findBinaries(account: Account, cluster: { dir: string; major?: number }): Binaries {
  const passedOver: string[] = [];
  for (const binDir of candidateBinDirs()) {
    try {
      const binaries =
        binDir === bundledBinDir() ? inspectBundled(binDir, account) : inspect(binDir, account);
      if (cluster.major ? binaries.major === cluster.major : binaries.major >= MAJOR_MIN) return binaries;
      passedOver.push(`${binDir} is version ${binaries.major}`);
    } catch (error) {
      passedOver.push(`${binDir} cannot be run (${messageOf(error).trim().replaceAll('\n', ': ')})`);
    }
  }
  const need = cluster.major
    ? `The database in ${cluster.dir} was made by Postgres ${cluster.major} and needs that version`
    : `Vigil needs Postgres ${MAJOR_MIN} or later, or a server named by DATABASE_URL`;
  throw new Refusal(
    'unavailable',
    `${need}, but ${passedOver.join(', and ') || 'none was found'}. Install it, or set VIGIL_POSTGRES_BIN to its bin folder.`,
  );
}

function candidateBinDirs(): Set<string> {
  const chosen = process.env.VIGIL_POSTGRES_BIN;
  if (chosen) {
    const binDir = realBinDir(chosen);
    if (binDir) return new Set([binDir]);
    throw new Refusal('invalid_input', `VIGIL_POSTGRES_BIN is ${chosen}, which lacks postgres or initdb.`);
  }
  const onPath = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const debian = (existsSync(DEBIAN_VERSIONS_DIR) ? readdirSync(DEBIAN_VERSIONS_DIR) : [])
    .toSorted((left, right) => Number(right) - Number(left))
    .map((version) => path.join(DEBIAN_VERSIONS_DIR, version, 'bin'));
  const binDirs = [...[...onPath, ...debian].map(realBinDir), bundledBinDir()];
  return new Set(binDirs.filter((binDir) => binDir !== undefined));
}

function realBinDir(folder: string): string | undefined {
  const server = path.join(folder, 'postgres');
  if (!existsSync(server)) return undefined;
  const binDir = path.dirname(realpathSync(server));
  return existsSync(path.join(binDir, 'initdb')) ? binDir : undefined;
}

function inspect(binDir: string, account: Account): Binaries {
  const banner = execFileSync(path.join(binDir, 'postgres'), ['--version'], {
    ...account,
    cwd: '/',
    env: {},
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 30_000,
  });
  const major = /\(PostgreSQL\) (\d+)/.exec(banner)?.[1];
  if (!major) throw new Error('it does not print a Postgres version');
  return { binDir, major: Number(major) };
}

function inspectBundled(binDir: string, account: Account): Binaries {
  restoreLibraryLinks(binDir);
  try {
    return inspect(binDir, account);
  } catch (error) {
    if (account.uid === undefined || codeOf(error) !== 'EACCES') throw error;
    return inspect(copyWithinReach(binDir, ROOT_CACHE_DIR), account);
  }
}
