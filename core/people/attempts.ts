import { sql, type Generated } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    signInAttempts: { key: string; count: Generated<number>; until: Date };
  }
}

export const FAILURES_PER_ACCOUNT_MAX = 10;
export const FAILURES_PER_ADDRESS_MAX = 30;
const WINDOW_MINUTES = 15;

/** Counted before the password is looked at, so that guesses sent together cannot pass the limit. */
async function count(db: Db, key: string, max: number): Promise<void> {
  const counted = await db
    .insertInto('signInAttempts')
    .values({ key, count: 1, until: sql`now() + ${WINDOW_MINUTES} * interval '1 minute'` })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ count: sql`sign_in_attempts.count + 1` }))
    .returning(['count', 'until'])
    .executeTakeFirstOrThrow();
  if (counted.count <= max) return;
  const minutes = Math.max(1, Math.ceil((counted.until.getTime() - Date.now()) / 60_000));
  throw new Refusal(
    'too_many',
    `Too many attempts have failed. Try again in ${minutes} min, or use a sign-in link.`,
  );
}

/** Runs a guess at a secret, unless too many have failed from that address or for that account. */
export async function limitGuesses<Result>(
  db: Db,
  { address, account }: { address: string; account: string },
  guess: () => Promise<Result>,
): Promise<Result> {
  // Hashed, since people type their password into the wrong field.
  const [byAddress, byAccount] = [sha256Hex(`address ${address}`), sha256Hex(`account ${account}`)];
  await db
    .deleteFrom('signInAttempts')
    .where('until', '<', sql<Date>`now()`)
    .execute();
  await count(db, byAddress, FAILURES_PER_ADDRESS_MAX);
  await count(db, byAccount, FAILURES_PER_ACCOUNT_MAX);
  const result = await guess();
  await db
    .updateTable('signInAttempts')
    .set({ count: sql`count - 1` })
    .where('key', 'in', [byAddress, byAccount])
    .execute();
  return result;
}
