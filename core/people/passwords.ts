import { z } from 'zod';
import { newToken } from '#base/crypto/hash.ts';
import { Refusal } from '#base/errors.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { text } from '../actions/fields.ts';
import { invalidField } from '../actions/validate.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import { limitGuesses } from './attempts.ts';
import { signIn } from './people.ts';

const LENGTH_MIN = 12;
export const givenPassword = text(200);
export const newPassword = givenPassword.min(LENGTH_MIN, `must have at least ${LENGTH_MIN} characters`);

export const credentialsSchema = z.strictObject({
  email: text(254).trim().toLowerCase(),
  password: givenPassword,
});
export const passwordChangeSchema = z.strictObject({
  password: newPassword,
  current: givenPassword.optional(),
});

export async function hashOf(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

let decoy: Promise<string> | undefined;

/** With no hash it takes as long, so that the wait does not tell who has an account. */
export async function isPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const { verifyPassword } = await import('better-auth/crypto');
  return verifyPassword({ password, hash: stored ?? (await (decoy ??= hashOf(newToken('')))) });
}

/** Gives the id of the person whose password it is. */
export async function signInWithPassword(
  core: Core,
  address: string,
  { email, password }: z.output<typeof credentialsSchema>,
): Promise<string> {
  const personId = await limitGuesses(core.db, { address, account: email }, async () => {
    const person = await core.db
      .selectFrom('people')
      .selectAll()
      .where('email', '=', email)
      .executeTakeFirst();
    if ((await isPassword(password, person?.passwordHash)) && person) return person.id;
    throw new Refusal('unauthenticated', 'The email address or the password is wrong.');
  });
  await makeChange(core, INSTANCE_CHAIN, signIn, async (change) =>
    change.record('people.signIn', { subject: `person:${personId}`, data: { with: 'password' } }),
  );
  return personId;
}

/** Signs out every other browser of theirs. */
export async function changePassword(
  core: Core,
  { person, sessionToken, address }: { person: PersonActor; sessionToken: string; address: string },
  { password, current = '' }: z.output<typeof passwordChangeSchema>,
): Promise<void> {
  const before = await core.db
    .selectFrom('people')
    .selectAll()
    .where('id', '=', person.id)
    .executeTakeFirstOrThrow();
  if (before.passwordHash !== null) {
    await limitGuesses(core.db, { address, account: before.email }, async () => {
      if (!(await isPassword(current, before.passwordHash)))
        throw invalidField('current', 'is not your password');
    });
  }
  const passwordHash = await hashOf(password);
  await makeChange(core, INSTANCE_CHAIN, person, async (change) => {
    const { db } = change;
    await db.updateTable('people').set({ passwordHash }).where('id', '=', person.id).execute();
    await db
      .deleteFrom('authSessions')
      .where('userId', '=', person.id)
      .where('token', '!=', sessionToken)
      .execute();
    change.record('people.setPassword', { subject: `person:${person.id}` });
  });
}
