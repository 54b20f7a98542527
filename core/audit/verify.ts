import { sql } from 'kysely';
import { z } from 'zod';
import type { Db, Tables } from '#base/database/database.ts';
import { INSTANCE_CHAIN, linkOf, readData } from './chain.ts';
import type { Checkpoint } from './checkpoint-files.ts';
import { isSignedBy, type AuditStore } from './checkpoints.ts';
import { gapSchema, isSignedGap, RESTORE_ACTION } from './gaps.ts';

const ENTRIES_PER_READ = 1_000;

export const chainReportSchema = z
  .object({
    companyId: z.string().nullable().describe("Null for the instance's own chain."),
    whole: z.boolean(),
    entries: z.int().describe('How many entries were found sound.'),
    signedThrough: z.int().describe('The last entry that a signed checkpoint covers.'),
    problem: z.string().nullable(),
    gaps: z
      .array(gapSchema.omit({ id: true, signature: true }).extend({ seq: z.int(), signed: z.boolean() }))
      .describe('One for each restore. What was recorded between its two times is lost.'),
  })
  .meta({ id: 'ChainReport' });

export type ChainReport = z.output<typeof chainReportSchema>;

export const verificationSchema = z.object({ whole: z.boolean(), chains: z.array(chainReportSchema) });
export type Verification = z.output<typeof verificationSchema>;

async function* entriesOf(db: Db, chainId: string, lastSeq: number): AsyncGenerator<Tables['auditEntries']> {
  for (let after = -Number.MAX_SAFE_INTEGER; ;) {
    const entries = await db
      .selectFrom('auditEntries')
      .selectAll()
      .where('chainId', '=', chainId)
      .where('seq', '>', after)
      .where('seq', '<=', lastSeq)
      .orderBy('seq')
      .limit(ENTRIES_PER_READ)
      .execute();
    yield* entries;
    if (entries.length < ENTRIES_PER_READ) return;
    after = entries.at(-1)!.seq;
  }
}

async function walkChain(
  db: Db,
  chainId: string,
  checkpoints: Checkpoint[],
  onSound: (entry: Tables['auditEntries']) => void,
): Promise<[sound: number, problem?: string]> {
  // The head and the last entry are read in one statement, so a chain that is growing still agrees with itself.
  const head = await db
    .selectFrom('auditHeads')
    .select((row) => [
      'seq',
      'hash',
      row
        .selectFrom('auditEntries')
        .select((entry) => entry.fn.max('auditEntries.seq').as('seq'))
        .where('auditEntries.chainId', '=', chainId)
        .as('lastSeq'),
    ])
    .where('chainId', '=', chainId)
    .executeTakeFirst();
  if (!head) return [0, 'The chain has been removed.'];

  let hash: Buffer = Buffer.alloc(0);
  let sound = 0;
  for await (const entry of entriesOf(db, chainId, head.lastSeq ?? 0)) {
    const seq = sound + 1;
    if (entry.seq < seq) return [sound, `An entry's number has been changed to ${entry.seq}.`];
    if (entry.seq !== seq) return [sound, `Entry ${seq} has been removed.`];
    hash = linkOf(hash, seq, entry);
    if (!hash.equals(entry.hash)) return [sound, `Entry ${seq} has been changed.`];
    if (checkpoints.some((each) => each.seq === seq && each.hash !== hash.toString('hex'))) {
      return [
        0,
        `The chain has been rewritten at or before entry ${seq}: it differs from a signed checkpoint.`,
      ];
    }
    sound = seq;
    onSound(entry);
  }

  const expected = Math.max(head.seq, ...checkpoints.map((each) => each.seq));
  if (sound < expected)
    return [sound, `The chain has been cut: it ends at entry ${sound}, but had reached ${expected}.`];
  const endsAtHead = sound === head.seq && hash.equals(head.hash);
  return endsAtHead ? [sound] : [sound, "The last entry does not match the chain's head."];
}

async function examineChain(
  store: AuditStore,
  chainId: string,
): Promise<Omit<ChainReport, 'companyId' | 'whole'>> {
  const { db, keys, checkpointFiles } = store;
  const outside = await checkpointFiles.read(chainId);
  const inside = await db.selectFrom('auditCheckpoints').selectAll().where('chainId', '=', chainId).execute();
  const checkpoints = outside ? [outside, ...inside] : inside;
  const signed = checkpoints.filter((each) => each.chainId === chainId && isSignedBy(keys, each));

  const gaps: ChainReport['gaps'] = [];
  let [entries, problem] = await walkChain(db, chainId, signed, ({ seq, action, data }) => {
    const gap = action === RESTORE_ACTION ? gapSchema.safeParse(readData(data)).data : undefined;
    if (gap)
      gaps.push({ seq, from: gap.from, to: gap.to, keyLost: gap.keyLost, signed: isSignedGap(keys, gap) });
  });
  if (outside === null) problem ??= 'The checkpoint file in the data directory is damaged.';
  if (signed.length < checkpoints.length) {
    problem ??= 'A checkpoint was not signed with this secret key: it is forged, or the key has changed.';
  }
  return {
    entries,
    signedThrough: Math.max(0, ...signed.map((each) => each.seq)),
    problem: problem ?? null,
    gaps,
  };
}

export async function verifyChain(store: AuditStore, chainId: string): Promise<ChainReport> {
  const found = await examineChain(store, chainId).catch((error: unknown) => {
    if (!(error instanceof RangeError)) throw error;
    return {
      entries: 0,
      signedThrough: 0,
      gaps: [],
      problem: `An entry's number has been changed: ${error.message}.`,
    };
  });
  return { companyId: chainId === INSTANCE_CHAIN ? null : chainId, whole: found.problem === null, ...found };
}

/** Checks every chain of which any trace is left, so that removing a whole one is found too. */
export async function verifyAllChains(store: AuditStore): Promise<Verification> {
  const { db } = store;
  const known = await db
    .selectFrom('auditHeads')
    .select('chainId')
    .union(db.selectFrom('auditCheckpoints').select('chainId'))
    .union(db.selectFrom('companies').select('id as chainId'))
    // The instance's chain opens with its first person, and names each company that was made.
    .union(db.selectFrom('people').select(sql<string>`${INSTANCE_CHAIN}::uuid`.as('chainId')))
    .union(
      db
        .selectFrom('auditEntries')
        .select(sql<string>`right(subject, 36)::uuid`.as('chainId'))
        .where('chainId', '=', INSTANCE_CHAIN)
        .where('subject', '~', '^company:[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}$'),
    )
    .execute();
  const chainIds = new Set([...known.map((row) => row.chainId), ...(await store.checkpointFiles.chainIds())]);

  const chains: ChainReport[] = [];
  for (const chainId of [...chainIds].toSorted()) chains.push(await verifyChain(store, chainId));
  return { whole: chains.every((chain) => chain.whole), chains };
}
