import { inChunks } from '#base/database/chunks.ts';
import { newId } from '#base/ids.ts';
import type { Cash } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { accounts, type Posting } from '#risk/index.ts';

export interface JournalEntry {
  /** Unique within the company, so that nothing is booked twice. */
  readonly cause: string;
  readonly at: Date;
  readonly postings: readonly Posting[];
}

export async function writeJournal(
  { db, companyId }: InCompany,
  entries: readonly JournalEntry[],
): Promise<void> {
  const booked = entries
    .filter(({ postings }) => postings.length > 0)
    .map((entry) => ({ ...entry, id: newId() }));
  await inChunks(booked, async (chunk) => {
    await db
      .insertInto('journalEntries')
      .values(chunk.map(({ id, cause, at }) => ({ id, companyId, cause, at })))
      .execute();
    const rows = chunk.flatMap(({ id, postings }) =>
      postings.map((posting) => ({ ...posting, entryId: id, companyId })),
    );
    await db.insertInto('postings').values(rows).execute();
  });
}

/** The winnings that venues still owe, by market. */
export function owedIn(balances: readonly Posting[]): Map<string, Cash> {
  const prefix = accounts.owed('');
  const owed = balances.filter(({ account }) => account.startsWith(prefix));
  return new Map(owed.map(({ account, amount }) => [account.slice(prefix.length), amount]));
}
