import { sql } from 'kysely';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import { shareRead } from '#base/database/gather.ts';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { systemActor, type Caller, type PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import { agentWithRunToken, RUN_TOKEN_PREFIX } from '../runs/run-tokens.ts';

const SIGN_IN_LINK_LIFE_MS = 24 * 60 * 60_000;
export const SIGN_IN_PATH = '/api/auth/link';

export const startUp = systemActor('Start-up');
export const signIn = systemActor('Sign-in');

/** The person who runs the instance. The first start makes one, so nobody can claim it over the network. */
export function ensureOperator(core: Core): Promise<PersonActor> {
  return makeChange(core, INSTANCE_CHAIN, startUp, async (change) => {
    await sql`select pg_advisory_xact_lock(hashtext('vigil-operator'))`.execute(change.db);
    let person = await change.db
      .selectFrom('people')
      .selectAll()
      .where('operator', '=', true)
      .orderBy('id')
      .executeTakeFirst();
    if (!person) {
      const values = { id: newId(), name: 'Owner', email: 'owner@vigil.invalid', operator: true };
      person = await change.db.insertInto('people').values(values).returningAll().executeTakeFirstOrThrow();
      change.record('people.create', { subject: `person:${person.id}`, data: values });
    }
    return { kind: 'person', id: person.id, name: person.name, operator: true };
  });
}

/** Makes `token` the person's one API token of this name, in place of any earlier one. */
export function provisionToken(core: Core, personId: string, name: string, token: string): Promise<void> {
  const tokenHash = sha256Hex(token);
  return makeChange(core, INSTANCE_CHAIN, startUp, async (change) => {
    const replaced = await change.db
      .deleteFrom('apiTokens')
      .where((row) => row.and({ personId, name }))
      .where((row) => row('tokenHash', '!=', tokenHash).or('confirmed', '=', false))
      .returning('id')
      .execute();
    const added = await change.db
      .insertInto('apiTokens')
      .values({ id: newId(), personId, name, tokenHash })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .execute();
    for (const { id } of replaced) change.record('tokens.revoke', { subject: `token:${id}` });
    for (const { id } of added) change.record('tokens.create', { subject: `token:${id}`, data: { name } });
  });
}

/** A path on the server that signs the person in, once. */
export async function createSignInLink(
  { db }: Change,
  personId: string,
): Promise<{ path: string; expiresAt: Date }> {
  const token = newToken('');
  const expiresAt = new Date(Date.now() + SIGN_IN_LINK_LIFE_MS);
  await db.deleteFrom('signInLinks').where('expiresAt', '<', new Date()).execute();
  await db
    .insertInto('signInLinks')
    .values({ tokenHash: sha256Hex(token), personId, expiresAt })
    .execute();
  return { path: `${SIGN_IN_PATH}?token=${token}`, expiresAt };
}

/** Uses up a sign-in link, and gives the id of the person whom it was for. */
export function redeemSignInLink(core: Core, token: string): Promise<string | undefined> {
  return makeChange(core, INSTANCE_CHAIN, signIn, async (change) => {
    const link = await change.db
      .deleteFrom('signInLinks')
      .where('tokenHash', '=', sha256Hex(token))
      .where('expiresAt', '>', new Date())
      .returning('personId')
      .executeTakeFirst();
    if (link) change.record('people.signIn', { subject: `person:${link.personId}` });
    return link?.personId;
  });
}

export function endSession(core: Core, token: string): Promise<void> {
  return makeChange(core, INSTANCE_CHAIN, signIn, async (change) => {
    const session = await change.db
      .deleteFrom('authSessions')
      .where('token', '=', token)
      .returning('userId')
      .executeTakeFirst();
    if (session) change.record('people.signOut', { subject: `person:${session.userId}` });
  });
}

/** Who holds a bearer token: a person with an API token, or an agent during one run. */
export async function callerWithToken(db: Db, token: string): Promise<Caller | undefined> {
  const agent = token.startsWith(RUN_TOKEN_PREFIX) ? await agentWithRunToken(db, token) : undefined;
  if (agent) return agent;
  const tokenHash = sha256Hex(token);
  const holder = await shareRead(db, `token ${tokenHash}`, () =>
    db
      .selectFrom('apiTokens')
      .innerJoin('people', 'people.id', 'apiTokens.personId')
      .select(['people.id', 'people.name', 'operator', 'confirmed'])
      .where('tokenHash', '=', tokenHash)
      .executeTakeFirst(),
  );
  if (!holder) return undefined;
  const { confirmed, ...person } = holder;
  if (confirmed) return { kind: 'person', ...person };
  throw new Refusal(
    'unauthenticated',
    'This token came back with a restore. The operator must confirm it on the Instance page.',
  );
}
