import { hash } from 'node:crypto';
import { sql } from 'kysely';
import type { Db, Tables } from '#base/database/database.ts';

/** The chain of what belongs to no company: people, tokens and sign-ins. */
export const INSTANCE_CHAIN = '00000000-0000-0000-0000-000000000000';

export type NewAuditEntry = Omit<Tables['auditEntries'], 'seq' | 'hash'>;

/** Covers every stored field. The leading number is the version of this layout. */
function digestOf(entry: NewAuditEntry): Buffer {
  const { chainId, at, actorKind, actorId, actorName, action, subject, cause, data } = entry;
  const fields = [1, chainId, at, actorKind, actorId, actorName, action, subject, cause, data];
  return hash('sha256', JSON.stringify(fields), 'buffer');
}

/** The same link that `append_audit` makes in SQL, so that verifying trusts no code in the database. */
export function linkOf(previous: Buffer, seq: number, entry: NewAuditEntry): Buffer {
  const position = Buffer.alloc(8);
  position.writeBigInt64BE(BigInt(seq));
  return hash('sha256', Buffer.concat([previous, position, digestOf(entry)]), 'buffer');
}

/** Must be a transaction's last step, since each chain stays locked until the commit. */
export async function appendToChains(transaction: Db, entries: readonly NewAuditEntry[]): Promise<void> {
  const byChain = Map.groupBy(entries, (entry) => entry.chainId);
  // A fixed order, so that two transactions that each touch two chains cannot deadlock.
  for (const chainId of [...byChain.keys()].toSorted()) {
    const rows = byChain
      .get(chainId)!
      .map((entry) => ({ ...entry, digest: digestOf(entry).toString('hex') }));
    await sql`select append_audit(${chainId}, ${JSON.stringify(rows)})`.execute(transaction);
  }
}

/** An entry that was tampered with must still be shown. */
export function readData(data: string): unknown {
  try {
    return JSON.parse(data);
  } catch {
    return data;
  }
}
