import { decrypt, encrypt } from '#base/crypto/encryption.ts';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Core } from '../core.ts';

// No action gives a secret back. Only code that needs it to make a request reads it.

export interface Secret {
  /** Tells it from others and gives nothing away, such as a key's id or a wallet's address. */
  readonly label: string;
  readonly value: unknown;
}

export async function putSecret(
  { core, db, companyId }: Change,
  name: string,
  { label, value }: Secret,
): Promise<void> {
  const encrypted = encrypt(core.keys.secrets, `${companyId} ${name}`, JSON.stringify(value));
  const changes = { label, encrypted, updatedAt: new Date() };
  await db
    .insertInto('secrets')
    .values({ companyId, name, ...changes })
    .onConflict((key) => key.columns(['companyId', 'name']).doUpdateSet(changes))
    .execute();
}

export async function readSecret(
  { core, db, companyId }: InCompany & { core: Core },
  name: string,
): Promise<Secret | undefined> {
  const stored = await db
    .selectFrom('secrets')
    .selectAll()
    .where((row) => row.and({ companyId, name }))
    .executeTakeFirst();
  if (!stored) return undefined;
  const text = decrypt(core.keys.secrets, `${companyId} ${name}`, stored.encrypted);
  if (text === undefined) {
    throw new Refusal(
      'conflict',
      `The ${name} was stored under another VIGIL_SECRET_KEY. Restore that, or enter the key again.`,
    );
  }
  return { label: stored.label, value: JSON.parse(text) };
}

export async function removeSecret({ db, companyId }: Change, name: string): Promise<void> {
  await db
    .deleteFrom('secrets')
    .where((row) => row.and({ companyId, name }))
    .execute();
}
