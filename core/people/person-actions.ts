import { sql } from 'kysely';
import { z } from 'zod';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import { codeOf, Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { id, name, time } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { createSignInLink } from './people.ts';

export const email = z.email('must be an email address').max(254).toLowerCase();

const personSchema = z
  .object({ id, name: z.string(), email: z.string(), operator: z.boolean(), hasPassword: z.boolean() })
  .meta({ id: 'Person' });
const tokenSchema = z.object({ id, name: z.string(), createdAt: time }).meta({ id: 'ApiToken' });

const hasPassword = sql<boolean>`password_hash is not null`.as('hasPassword');

export function refuseTakenEmail(error: unknown): never {
  throw codeOf(error) === '23505' ? new Refusal('conflict', 'email: another person already has it') : error;
}

// Only the operator may: whoever holds a person's link enters every company of theirs.
export const makeSignInLink = defineCommand({
  name: 'people.createSignInLink',
  summary: 'Make a link that signs a person in once, within a day',
  route: 'POST /people/:id/sign-in-links',
  creates: true,
  access: 'operator',
  subject: (_link, person) => `person:${person.id}`,
  input: z.strictObject({
    id,
    resetPassword: z
      .boolean()
      .optional()
      .describe(
        'Also erases their password, signs out their browsers and, for another person, revokes their tokens.',
      ),
  }),
  output: z.object({ path: z.string(), expiresAt: time }),
  async handler(change, person) {
    await change.db
      .selectFrom('people')
      .select('id')
      .where('id', '=', person.id)
      .executeTakeFirstOrThrow(notFound('person'));
    if (person.resetPassword) {
      await change.db.updateTable('people').set({ passwordHash: null }).where('id', '=', person.id).execute();
      await change.db.deleteFrom('authSessions').where('userId', '=', person.id).execute();
      // Whoever had the account before must keep no way into it. The operator's own token is making this call.
      const ways =
        person.id === change.actor.id
          ? (['grants', 'signInLinks'] as const)
          : (['grants', 'signInLinks', 'apiTokens'] as const);
      for (const table of ways) await change.db.deleteFrom(table).where('personId', '=', person.id).execute();
    }
    return createSignInLink(change, person.id);
  },
});

export const personActions = [
  defineQuery({
    name: 'people.me',
    summary: 'Who the caller is',
    route: 'GET /me',
    access: 'person',
    input: z.strictObject({}),
    output: personSchema,
    handler: ({ db, actor }) =>
      db
        .selectFrom('people')
        .selectAll()
        .select(hasPassword)
        .where('id', '=', actor.id)
        .executeTakeFirstOrThrow(),
  }),
  defineCommand({
    name: 'people.updateMe',
    summary: "Change the caller's own name or email address",
    route: 'PATCH /me',
    access: 'person',
    subject: 'person',
    input: z.strictObject({ name, email }).partial(),
    output: personSchema,
    handler: ({ db, actor }, changes) =>
      db
        .updateTable('people')
        .set({ id: actor.id, ...changes })
        .where('id', '=', actor.id)
        .returningAll()
        .returning(hasPassword)
        .executeTakeFirstOrThrow()
        .catch(refuseTakenEmail),
  }),
  defineQuery({
    name: 'people.list',
    summary: 'List everyone who can sign in',
    route: 'GET /people',
    access: 'operator',
    input: z.strictObject(paging),
    output: pageOf(personSchema),
    handler: ({ db }, page) => readPage(db.selectFrom('people').selectAll().select(hasPassword), page),
  }),
  defineCommand({
    name: 'people.create',
    summary: 'Add a person, whom the owner of a company can then make a member',
    route: 'POST /people',
    creates: true,
    access: 'operator',
    subject: 'person',
    input: z.strictObject({ name, email }),
    output: personSchema,
    handler: ({ db }, person) =>
      db
        .insertInto('people')
        .values({ id: newId(), operator: false, ...person })
        .returningAll()
        .returning(hasPassword)
        .executeTakeFirstOrThrow()
        .catch(refuseTakenEmail),
  }),
  makeSignInLink,
  defineQuery({
    name: 'tokens.list',
    summary: "List the caller's API tokens",
    route: 'GET /tokens',
    access: 'person',
    input: z.strictObject(paging),
    output: pageOf(tokenSchema),
    handler: ({ db, actor }, page) =>
      readPage(db.selectFrom('apiTokens').selectAll().where('personId', '=', actor.id), page),
  }),
  defineCommand({
    name: 'tokens.create',
    summary: 'Make an API token that acts as the caller. It is shown only in this reply',
    route: 'POST /tokens',
    creates: true,
    access: 'person',
    subject: 'token',
    input: z.strictObject({ name }),
    output: tokenSchema.extend({ token: z.string() }),
    async handler({ db, actor }, input) {
      const token = newToken('vigil_');
      const values = { id: newId(), personId: actor.id, name: input.name, tokenHash: sha256Hex(token) };
      return {
        ...(await db.insertInto('apiTokens').values(values).returningAll().executeTakeFirstOrThrow()),
        token,
      };
    },
  }),
  defineCommand({
    name: 'tokens.revoke',
    summary: "Revoke one of the caller's API tokens",
    route: 'DELETE /tokens/:id',
    access: 'person',
    subject: 'token',
    input: z.strictObject({ id }),
    output: tokenSchema,
    handler: ({ db, actor }, token) =>
      db
        .deleteFrom('apiTokens')
        .where((row) => row.and({ id: token.id, personId: actor.id }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('token')),
  }),
];
