import path from 'node:path';
import { sha256Hex } from '#base/crypto/hash.ts';
import { deriveKeys, type Keys } from '#base/crypto/keys.ts';
import { readOrCreateSecret } from '#base/data-dir/data-dir.ts';
import { startEmbeddedPostgres } from '#base/postgres/embedded.ts';
import type { Settings } from '#base/settings.ts';
import { CheckpointFiles } from '#core/audit/checkpoint-files.ts';

export const SECRET_KEY_FILE = 'secret-key';

export interface Storage {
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
  return { databaseUrl, keys, checkpointFiles };
}
