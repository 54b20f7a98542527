import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packageRoot } from '#base/package-root.ts';
import { startEmbeddedPostgres } from '#base/postgres/embedded.ts';

// These could point a test at someone's real desk.
const CALLERS_SETTING = /^(DATABASE_URL$|REDIS_URL$|PG[A-Z]|VIGIL_(?!TEST_))/;

/** Starts the one Postgres that the whole run shares. Test workers inherit the environment left here. */
export default async function setUp(): Promise<() => Promise<void>> {
  for (const name of Object.keys(process.env)) {
    if (CALLERS_SETTING.test(name)) Reflect.deleteProperty(process.env, name);
  }
  // Each test file, and each command that it runs, would otherwise compile the same modules afresh.
  process.env.NODE_COMPILE_CACHE = path.join(packageRoot, 'node_modules/.cache/vigil-tests');
  const dataDir = mkdtempSync(path.join(tmpdir(), 'vigil-test-postgres-'));
  // fsync guards only against a power cut, and makes creating and dropping databases slow.
  const postgres = await startEmbeddedPostgres(dataDir, { max_connections: 300, fsync: 'off' });
  process.env.VIGIL_TEST_POSTGRES_URL = postgres.url;
  return async () => {
    await postgres.stop();
    rmSync(dataDir, { recursive: true, force: true });
  };
}
