import { z } from 'zod';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import { newId } from '#base/ids.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { accessLevelOf } from '../actions/authorize.ts';
import { id, requiredText, text, time } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { checkClient } from './clients.ts';

const CODE_LIFE_MS = 5 * 60_000;

const asker = {
  client: requiredText(4_000).describe('Its OAuth `client_id`.'),
  redirectUri: requiredText(300),
};
const grantSchema = z
  .object({ id, clientName: z.string(), companyName: z.string(), createdAt: time })
  .meta({ id: 'Grant' });

export const grantActions = [
  defineQuery({
    name: 'grants.describeClient',
    summary: 'Check an assistant that asks for access, and give the name that it calls itself',
    route: 'GET /grant-requests',
    access: 'person',
    input: z.strictObject(asker),
    output: z.object({ name: z.string() }),
    handler: async ({ core }, { client, redirectUri }) => ({ name: checkClient(core, client, redirectUri) }),
  }),
  defineCommand({
    name: 'grants.create',
    summary:
      'Let an assistant read one company and write its tickets, over MCP. Gives where to send the browser',
    route: 'POST /grants',
    creates: true,
    access: 'person',
    subject: 'grant',
    input: z.strictObject({
      ...asker,
      company: id,
      codeChallenge: z.string().regex(/^[\w-]{43}$/, 'must be a PKCE challenge made with S256'),
      state: text(2_000).optional(),
    }),
    output: z.object({ id, redirectTo: z.string() }),
    async handler(change, { client, redirectUri, company: companyId, codeChallenge, state }) {
      const { core, db, actor } = change;
      const clientName = checkClient(core, client, redirectUri);
      await accessLevelOf({ db, companyId }, actor.id);
      await db
        .deleteFrom('grants')
        .where('personId', '=', actor.id)
        .where('secretUntil', '<', new Date())
        .execute();
      const [grantId, code] = [newId(), newToken('')];
      await db
        .insertInto('grants')
        .values({
          ...{ id: grantId, companyId, personId: actor.id, clientName, redirectUri, codeChallenge },
          clientHash: sha256Hex(client),
          secretHash: sha256Hex(code),
          secretUntil: new Date(Date.now() + CODE_LIFE_MS),
        })
        .execute();
      change
        .within(companyId)
        .record('grants.create', { subject: `grant:${grantId}`, data: { name: clientName, redirectUri } });

      const redirectTo = new URL(redirectUri);
      redirectTo.searchParams.set('code', code);
      if (state !== undefined) redirectTo.searchParams.set('state', state);
      return { id: grantId, redirectTo: redirectTo.href };
    },
  }),
  defineQuery({
    name: 'grants.list',
    summary: 'List the assistants that the caller has let in',
    route: 'GET /grants',
    access: 'person',
    input: z.strictObject(paging),
    output: pageOf(grantSchema),
    handler: ({ db, actor }, page) =>
      readPage(
        db
          .selectFrom('grants')
          .innerJoin('companies', 'companies.id', 'companyId')
          .select(['grants.id', 'clientName', 'companies.name as companyName', 'grants.createdAt'])
          .where('personId', '=', actor.id)
          .where('secretUntil', '>', new Date()),
        page,
        'grants.id',
      ),
  }),
  defineCommand({
    name: 'grants.revoke',
    summary: "End an assistant's access",
    route: 'DELETE /grants/:id',
    access: 'person',
    subject: 'grant',
    input: z.strictObject({ id }),
    output: z.object({ id }),
    handler: ({ db, actor }, grant) =>
      db
        .deleteFrom('grants')
        .where((row) => row.and({ id: grant.id, personId: actor.id }))
        .returning('id')
        .executeTakeFirstOrThrow(notFound('grant')),
  }),
];
