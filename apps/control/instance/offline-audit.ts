import { openDatabase } from '#base/database/database.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { createLog } from '#base/log.ts';
import type { Settings } from '#base/settings.ts';
import { retireCheckpointsInGaps } from '#core/audit/gaps.ts';
import { verifyAllChains, type Verification } from '#core/audit/verify.ts';
import { openExistingStorage } from './storage.ts';

/** Verifies straight from the database, which it leaves as it is. */
export async function verifyStoredChains(settings: Settings, dataDir: string): Promise<Verification> {
  await using stack = new AsyncDisposableStack();
  const storage = await openExistingStorage(stack, settings, dataDir);
  const log = createLog(settings.logLevel);
  const db = stack.adopt(openDatabase(storage.databaseUrl, log), (open) => open.destroy());
  try {
    await retireCheckpointsInGaps({ ...storage, db, log });
    return await verifyAllChains({ ...storage, db, log });
  } catch (error) {
    const reason = codeOf(error) === '42P01' ? 'it holds no Vigil audit trail' : messageOf(error);
    throw new Refusal('unavailable', `Cannot read the database: ${reason}.`, { cause: error });
  }
}
