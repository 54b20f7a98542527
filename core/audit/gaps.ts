import { sign, verify } from 'node:crypto';
import { z } from 'zod';
import type { Keys } from '#base/crypto/keys.ts';
import type { AuditStore } from './checkpoints.ts';

export const RESTORE_ACTION = 'instance.restore';

/** The time between a backup and its restore. Whatever was recorded in it is lost. */
export const gapSchema = z.object({
  id: z.guid(),
  from: z.iso.datetime().describe('When the backup was taken.'),
  to: z.iso.datetime().describe('When it was restored.'),
  keyLost: z
    .boolean()
    .describe('It was restored under a new secret key, so earlier signatures prove nothing.'),
  signature: z.string(),
});
export type Gap = z.output<typeof gapSchema>;

const signedText = ({ id, from, to, keyLost }: Omit<Gap, 'signature'>): Buffer =>
  Buffer.from(`vigil restore 1 ${id} ${from} ${to} ${keyLost}`);

export function signGap(keys: Keys, gap: Omit<Gap, 'signature'>): Gap {
  return { ...gap, signature: sign(null, signedText(gap), keys.auditSigning).toString('base64') };
}

export function isSignedGap(keys: Keys, gap: Gap): boolean {
  return verify(null, signedText(gap), keys.auditSigning, Buffer.from(gap.signature, 'base64'));
}

/** A data directory that outlived a restore holds checkpoints from the gap. Only a signed restore retires them. */
export async function retireCheckpointsInGaps({ db, keys, checkpointFiles }: AuditStore): Promise<void> {
  for (const row of await db.selectFrom('restores').select('gap').orderBy('id').execute()) {
    const { data: gap } = gapSchema.safeParse(row.gap);
    if (gap && isSignedGap(keys, gap)) await checkpointFiles.retireOnce(gap.id);
  }
}
