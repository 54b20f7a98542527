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

/** Signs the head of each chain that has grown, in the database and outside it. */
export async function writeCheckpoints({ db, keys, log, checkpointFiles }: AuditStore): Promise<void> {
  const outside = await checkpointFiles.readAll();
  const inside = Map.groupBy(
    await db.selectFrom('auditCheckpoints').selectAll().execute(),
    (row) => row.chainId,
  );

  for (const head of await db.selectFrom('auditHeads').selectAll().execute()) {
    const { chainId, seq } = head;
    if (outside.get(chainId)?.seq === seq) continue;
    // The last checkpoint is the evidence against a rewritten chain, so a new one must not replace it.
    if (
      !(await stillHolds(db, keys, outside.get(chainId))) ||
      !(await stillHolds(db, keys, inside.get(chainId)?.[0]))
    ) {
      log.error({ chainId }, 'an audit chain no longer matches its checkpoint: run `vigil audit verify`');
      continue;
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
}
