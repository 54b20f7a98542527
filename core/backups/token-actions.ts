import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { id, time } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';

const tokenSchema = z.object({ id, name: z.string(), createdAt: time });

export const restoredTokenActions = [
  defineQuery({
    name: 'tokens.listRestored',
    summary: 'List the API tokens that came back with a restore, and do not work until they are confirmed',
    route: 'GET /restored-tokens',
    access: 'operator',
    input: z.strictObject(paging),
    output: pageOf(tokenSchema.extend({ holder: z.string() })),
    handler: ({ db }, page) =>
      readPage(
        db
          .selectFrom('apiTokens')
          .selectAll()
          .select((row) =>
            row
              .selectFrom('people')
              .select('people.name')
              .whereRef('people.id', '=', 'personId')
              .$asScalar()
              .$notNull()
              .as('holder'),
          )
          .where('confirmed', '=', false),
        page,
      ),
  }),
  defineCommand({
    name: 'tokens.confirm',
    summary: 'Let a restored token work again',
    route: 'POST /restored-tokens/:id/confirm',
    access: 'operator',
    subject: 'token',
    input: z.strictObject({ id }),
    output: tokenSchema,
    handler: ({ db }, token) =>
      db
        .updateTable('apiTokens')
        .set({ confirmed: true })
        .where((row) => row.and({ id: token.id, confirmed: false }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('restored token')),
  }),
  defineCommand({
    name: 'tokens.revokeRestored',
    summary: 'Revoke a restored token',
    route: 'DELETE /restored-tokens/:id',
    access: 'operator',
    subject: 'token',
    input: z.strictObject({ id }),
    output: tokenSchema,
    handler: ({ db }, token) =>
      db
        .deleteFrom('apiTokens')
        .where((row) => row.and({ id: token.id, confirmed: false }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('restored token')),
  }),
];
