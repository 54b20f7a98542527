import { sign, verify } from 'node:crypto';
import type { Keys } from '#base/crypto/keys.ts';
import type { Db } from '#base/database/database.ts';
import type { Core } from '../core.ts';
import type { Checkpoint } from './checkpoint-files.ts';

export type AuditStore = Pick<Core, 'db' | 'keys' | 'log' | 'checkpointFiles'>;

function signedText({ chainId, seq, hash }: Omit<Checkpoint, 'signature'>): Buffer {
  return Buffer.from(`vigil audit checkpoint 1 ${chainId} ${seq} ${hash}`);
}

export function isSignedBy(keys: Keys, checkpoint: Checkpoint): boolean {
  return verify(null, signedText(checkpoint), keys.auditSigning, Buffer.from(checkpoint.signature, 'base64'));
}

async function stillHolds(db: Db, keys: Keys, checkpoint: Checkpoint | null | undefined): Promise<boolean> {
  if (checkpoint === undefined) return true;
  if (checkpoint === null || !isSignedBy(keys, checkpoint)) return false;
  const entry = await db
    .selectFrom('auditEntries')
    .select('hash')
    .where('chainId', '=', checkpoint.chainId)
    .where('seq', '=', checkpoint.seq)
    .executeTakeFirst();
  return entry?.hash.toString('hex') === checkpoint.hash;
}

async function signHead({ db, keys, log, checkpointFiles }: AuditStore, chainId: string): Promise<void> {
  const outside = await checkpointFiles.read(chainId);
  const head = await db
    .selectFrom('auditHeads')
    .selectAll()
    .where('chainId', '=', chainId)
    .executeTakeFirstOrThrow();
  const { seq } = head;
  if (outside?.seq === seq) return;

  const inside = await db
    .selectFrom('auditCheckpoints')
    .selectAll()
    .where('chainId', '=', chainId)
    .executeTakeFirst();
  // The last checkpoint is the evidence against a rewritten chain, so a new one must not replace it.
  if (!(await stillHolds(db, keys, outside)) || !(await stillHolds(db, keys, inside))) {
    log.error({ chainId }, 'an audit chain no longer matches its checkpoint: run `vigil audit verify`');
    return;
  }
  const signed = { chainId, seq, hash: head.hash.toString('hex') };
  const checkpoint = {
    ...signed,
    signature: sign(null, signedText(signed), keys.auditSigning).toString('base64'),
  };
  await db
    .insertInto('auditCheckpoints')
    .values(checkpoint)
    .onConflict((conflict) =>
      conflict.column('chainId').doUpdateSet(checkpoint).where('auditCheckpoints.seq', '<', seq),
    )
    .execute();
  await checkpointFiles.write(checkpoint);
}

/** Signs the head of each chain that has grown, in the database and outside it. */
export async function writeCheckpoints(store: AuditStore): Promise<void> {
  for (const { chainId } of await store.db.selectFrom('auditHeads').select('chainId').execute()) {
    // One damaged chain must not leave the others unsigned.
    await signHead(store, chainId).catch((error: unknown) =>
      store.log.warn({ err: error, chainId }, 'an audit chain could not be signed'),
    );
  }
}
