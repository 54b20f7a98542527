import { existsSync } from 'node:fs';
import path from 'node:path';
import { sha256Hex } from '#base/crypto/hash.ts';
import { deriveKeys, type Keys } from '#base/crypto/keys.ts';
import { openDataDir, readOrCreateSecret } from '#base/data-dir/data-dir.ts';
import { Refusal } from '#base/errors.ts';
import { startEmbeddedPostgres } from '#base/postgres/embedded.ts';
import type { Settings } from '#base/settings.ts';
import { CheckpointFiles } from '#core/audit/checkpoint-files.ts';

const SECRET_KEY_FILE = 'secret-key';

export interface Storage {
  readonly dataDir: string;
  readonly databaseUrl: string;
  readonly keys: Keys;
  readonly checkpointFiles: CheckpointFiles;
}

/** One data directory may serve different databases in turn, and each has its own checkpoints. */
function databaseNameOf(databaseUrl: string | undefined): string {
  if (databaseUrl === undefined) return 'embedded';
  const url = URL.parse(databaseUrl);
  return sha256Hex(`${url?.host}${url?.pathname}`).slice(0, 16);
}

/** The embedded Postgres, when it is used, stops with `stack`. The caller must then hold the data directory. */
export async function openStorage(
  stack: AsyncDisposableStack,
  settings: Settings,
  dataDir: string,
): Promise<Storage> {
  const keys = deriveKeys(settings.secretKey ?? readOrCreateSecret(dataDir, SECRET_KEY_FILE));
  const databaseUrl =
    settings.databaseUrl ??
    stack.adopt(await startEmbeddedPostgres(dataDir), (postgres) => postgres.stop()).url;
  const checkpointFiles = new CheckpointFiles(
    path.join(dataDir, 'audit-checkpoints', databaseNameOf(settings.databaseUrl)),
  );
  return { dataDir, databaseUrl, keys, checkpointFiles };
}

export function findSecretKey(settings: Settings, dataDir: string): string | undefined {
  const isStored = existsSync(path.join(dataDir, SECRET_KEY_FILE));
  return settings.secretKey ?? (isStored ? readOrCreateSecret(dataDir, SECRET_KEY_FILE) : undefined);
}

/** For a command that reads what a stopped Vigil has stored. It creates neither a database nor a key. */
export async function openExistingStorage(
  stack: AsyncDisposableStack,
  settings: Settings,
  dataDir: string,
): Promise<Storage> {
  const isEmbedded = settings.databaseUrl === undefined;
  if (isEmbedded && !existsSync(path.join(dataDir, 'postgres')))
    throw new Refusal(
      'not_found',
      `There is no database in ${dataDir}. Give --data-dir, or set DATABASE_URL or VIGIL_URL.`,
    );
  if (findSecretKey(settings, dataDir) === undefined)
    throw new Refusal(
      'not_found',
      `There is no secret key in ${dataDir}. Give --data-dir, or set VIGIL_SECRET_KEY.`,
    );
  if (isEmbedded) stack.defer((await openDataDir(dataDir)).release);
  return openStorage(stack, settings, path.resolve(dataDir));
}
