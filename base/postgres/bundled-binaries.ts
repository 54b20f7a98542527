import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { codeOf } from '../errors.ts';

/** The bin folder of the npm package of Postgres for this platform, if it is installed. */
export function bundledBinDir(): string | undefined {
  try {
    const entry = createRequire(import.meta.url).resolve(
      `@embedded-postgres/${process.platform}-${process.arch}`,
    );
    return path.resolve(entry, '../../native/bin');
  } catch {
    return undefined;
  }
}

/** npm cannot pack symbolic links, and the script that restores them may not have been allowed to run. */
export function restoreLibraryLinks(binDir: string): void {
  const packageDir = path.resolve(binDir, '../..');
  const listFile = path.join(packageDir, 'native/pg-symlinks.json');
  const links = JSON.parse(readFileSync(listFile, 'utf8')) as { source: string; target: string }[];
  for (const { source, target } of links) {
    try {
      symlinkSync(path.relative(path.dirname(target), source), path.join(packageDir, target));
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/**
 * Copies the binaries, once for each release, out from under a private folder such as root's home, and gives
 * the copy's bin folder. `cacheDir` must be a place where only root can write.
 */
export function copyWithinReach(binDir: string, cacheDir: string): string {
  const manifestFile = path.resolve(binDir, '../../package.json');
  const { version } = JSON.parse(readFileSync(manifestFile, 'utf8')) as { version: string };
  const copy = path.join(cacheDir, `postgres-${version}-${process.arch}`);
  if (!existsSync(copy)) {
    mkdirSync(cacheDir, { recursive: true });
    chmodSync(cacheDir, 0o755);
    const draft = mkdtempSync(`${copy}.draft-`);
    try {
      cpSync(path.dirname(binDir), draft, { recursive: true, verbatimSymlinks: true });
      // A strict umask at install time would otherwise keep the copy private too.
      execFileSync('chmod', ['-R', 'u=rwX,go=rX', draft]);
      renameSync(draft, copy);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      // Another Vigil may have finished its copy first.
      if (!existsSync(copy)) throw error;
    }
  }
  return path.join(copy, 'bin');
}
