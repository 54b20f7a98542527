import { existsSync } from 'node:fs';
import path from 'node:path';
import { openDataDir } from '#base/data-dir/data-dir.ts';
import { openDatabase } from '#base/database/database.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { createLog } from '#base/log.ts';
import type { Settings } from '#base/settings.ts';
import { verifyAllChains, type Verification } from '#core/audit/verify.ts';
import { openStorage, SECRET_KEY_FILE } from './storage.ts';

/** Verifies straight from the database, which it leaves as it is. */
export async function verifyStoredChains(settings: Settings, dataDir: string): Promise<Verification> {
  const isEmbedded = settings.databaseUrl === undefined;
  if (isEmbedded && !existsSync(path.join(dataDir, 'postgres'))) {
    throw new Refusal(
      'not_found',
      `There is no database in ${dataDir}. Give --data-dir, or set DATABASE_URL or VIGIL_URL.`,
    );
  }
  if (settings.secretKey === undefined && !existsSync(path.join(dataDir, SECRET_KEY_FILE))) {
    throw new Refusal(
      'not_found',
      `There is no secret key in ${dataDir}. Give --data-dir, or set VIGIL_SECRET_KEY.`,
    );
  }

  await using stack = new AsyncDisposableStack();
  if (isEmbedded) stack.defer((await openDataDir(dataDir)).release);
  const storage = await openStorage(stack, settings, path.resolve(dataDir));
  const log = createLog(settings.logLevel);
  const db = stack.adopt(openDatabase(storage.databaseUrl, log), (open) => open.destroy());
  return await verifyAllChains({ ...storage, db, log }).catch((error: unknown) => {
    const reason = codeOf(error) === '42P01' ? 'it holds no Vigil audit trail' : messageOf(error);
    throw new Refusal('unavailable', `Cannot read the database: ${reason}.`, { cause: error });
  });
}
