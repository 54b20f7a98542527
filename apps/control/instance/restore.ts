import { createReadStream, statSync } from 'node:fs';
import { deriveKeys } from '#base/crypto/keys.ts';
import { openDataDir } from '#base/data-dir/data-dir.ts';
import { Refusal } from '#base/errors.ts';
import type { Settings } from '#base/settings.ts';
import { writeCheckpoints } from '#core/audit/checkpoints.ts';
import type { Gap } from '#core/audit/gaps.ts';
import { verifyAllChains, type Verification } from '#core/audit/verify.ts';
import { checkBackup } from '#core/backups/format.ts';
import { loadBackup } from '#core/backups/load.ts';
import { openCore } from './open-core.ts';
import { rooms } from './rooms.ts';
import { findSecretKey, openStorage } from './storage.ts';

export interface RestoreOptions {
  readonly dataDir: string;
  readonly newKey?: boolean;
}

export async function restoreInstance(
  settings: Settings,
  file: string,
  { dataDir, newKey }: RestoreOptions,
): Promise<{ gap: Gap; verification: Verification }> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal('not_found', `There is no file at ${file}.`);
  const { keyId } = await checkBackup(createReadStream(file));
  const secretKey = findSecretKey(settings, dataDir);
  if (!newKey && (secretKey === undefined || deriveKeys(secretKey).id !== keyId)) {
    throw new Refusal(
      'conflict',
      `${secretKey === undefined ? 'The backup needs its secret key' : 'The backup was made under another secret key'}. Set VIGIL_SECRET_KEY to it, or put your copy of secret-key in ${dataDir}. If it is lost, --new-key restores every record, and each stored key must then be entered again.`,
    );
  }

  await using stack = new AsyncDisposableStack();
  const held = stack.adopt(await openDataDir(dataDir), (open) => open.release());
  const storage = await openStorage(stack, settings, held.path);
  const gap = await loadBackup(storage.databaseUrl, storage.keys, rooms, createReadStream(file));
  const core = await openCore(stack, settings, storage);
  const verification = await verifyAllChains(core);
  if (verification.whole) await writeCheckpoints(core);
  return { gap, verification };
}
