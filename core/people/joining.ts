import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { name, text } from '../actions/fields.ts';
import { accessLevels } from '../actions/permissions.ts';
import { invalidField, validate } from '../actions/validate.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { limitGuesses } from './attempts.ts';
import { readInvitation } from './invitations.ts';
import { givenPassword, hashOf, isPassword, newPassword } from './passwords.ts';
import { refuseTakenEmail } from './person-actions.ts';

export const invitationTokenSchema = z.strictObject({ token: text(200) });
export const joiningSchema = invitationTokenSchema.extend({
  name: name.optional(),
  password: givenPassword.optional(),
});
export const offerSchema = z.object({
  company: z.string(),
  email: z.string(),
  level: z.enum(accessLevels),
  needs: z
    .enum(['account', 'password', 'nothing'])
    .describe('To accept it: a name and a new password, the password that they have, or nothing.'),
});

const personWith = (
  { db }: Core,
  email: string,
): Promise<(Omit<PersonActor, 'kind'> & { passwordHash: string | null }) | undefined> =>
  db
    .selectFrom('people')
    .select(['id', 'name', 'operator', 'passwordHash'])
    .where('email', '=', email)
    .executeTakeFirst();

export async function describeInvitation(
  core: Core,
  token: string,
  signedInId: string | undefined,
): Promise<z.output<typeof offerSchema>> {
  const { company, email, level } = await readInvitation(core.db, token);
  const known = await personWith(core, email);
  return {
    company,
    email,
    level,
    needs: !known ? 'account' : known.id === signedInId ? 'nothing' : 'password',
  };
}

/** The link alone never opens an account that exists: whoever made the invitation has the link too. */
export async function acceptInvitation(
  core: Core,
  { address, signedInId }: { address: string; signedInId: string | undefined },
  { token, ...given }: z.output<typeof joiningSchema>,
): Promise<{ personId: string; companyId: string }> {
  const { id, companyId, email, level } = await readInvitation(core.db, token);
  const known = await personWith(core, email);
  if (known && known.id !== signedInId) {
    await limitGuesses(core.db, { address, account: email }, async () => {
      if (!(await isPassword(given.password ?? '', known.passwordHash)))
        throw invalidField('password', `is not that of ${email}. If you have none, sign in first`);
    });
  }
  const fresh = known ? undefined : validate(z.object({ name, password: newPassword }), given);
  const passwordHash = fresh && (await hashOf(fresh.password));
  const person: PersonActor = {
    kind: 'person',
    id: known?.id ?? newId(),
    name: (known ?? fresh!).name,
    operator: false,
  };

  await makeChange(core, companyId, person, async (change) => {
    const { db } = change;
    await lockCompany(change);
    await db
      .deleteFrom('invitations')
      .where('id', '=', id)
      .returning('id')
      .executeTakeFirstOrThrow(
        () => new Refusal('conflict', 'This invitation has just been used or withdrawn.'),
      );
    const onInstance = change.within(INSTANCE_CHAIN);
    const subject = `person:${person.id}`;
    if (!known) {
      const values = { id: person.id, name: person.name, email, operator: false };
      await db
        .insertInto('people')
        .values({ ...values, passwordHash })
        .execute()
        .catch(refuseTakenEmail);
      onInstance.record('people.create', { subject, data: values, cause: `invitation:${id}` });
    }
    await db
      .insertInto('members')
      .values({ companyId, personId: person.id, level })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    change.record('invitations.accept', {
      subject: `member:${person.id}`,
      data: { email, level },
      cause: `invitation:${id}`,
    });
    change.touch('invitation');
    onInstance.record('people.signIn', { subject, data: { with: 'invitation' } });
  });
  return { personId: person.id, companyId };
}
