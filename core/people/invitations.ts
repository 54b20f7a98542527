import { sql, type Selectable } from 'kysely';
import { z } from 'zod';
import { newToken, sha256Hex } from '#base/crypto/hash.ts';
import type { Db, Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { id, time } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { accessLevels, can, type AccessLevel } from '../actions/permissions.ts';
import { lockCompany } from '../companies/company.ts';
import type { CompanyRow } from '../schema/tables.ts';
import { email } from './person-actions.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    invitations: CompanyRow & {
      email: string;
      level: AccessLevel;
      invitedBy: string;
      tokenHash: string;
      expiresAt: Date;
    };
  }
}

const LIFE_MS = 7 * 86_400_000;
const WAITING_MAX = 100;

const invitationSchema = z
  .object({ id, email: z.string(), level: z.enum(accessLevels), expiresAt: time })
  .meta({ id: 'Invitation' });

/** An invitation lapses with the standing of the owner who made it. */
export function readInvitation(
  db: Db,
  token: string,
): Promise<Selectable<Tables['invitations']> & { company: string }> {
  return db
    .selectFrom('invitations')
    .innerJoin('companies', 'companies.id', 'invitations.companyId')
    .innerJoin('members', (join) =>
      join
        .onRef('members.companyId', '=', 'companies.id')
        .onRef('personId', '=', 'invitedBy')
        .on('members.level', '=', 'owner'),
    )
    .selectAll('invitations')
    .select('companies.name as company')
    .where('tokenHash', '=', sha256Hex(token))
    .where('expiresAt', '>', sql<Date>`now()`)
    .executeTakeFirstOrThrow(
      () =>
        new Refusal(
          'not_found',
          'This invitation has been used or withdrawn, or has expired. Ask for a new one.',
        ),
    );
}

export const invitationActions = [
  defineQuery({
    name: 'invitations.list',
    summary: 'List the invitations that have not been accepted',
    route: 'GET /invitations',
    access: can.manage,
    input: z.strictObject(paging),
    output: pageOf(invitationSchema),
    handler: ({ db, companyId }, page) =>
      readPage(db.selectFrom('invitations').selectAll().where('companyId', '=', companyId), page),
  }),
  defineCommand({
    name: 'invitations.create',
    summary:
      'Invite a person. The link is shown only in this reply, and replaces any earlier one for that address',
    route: 'POST /invitations',
    creates: true,
    access: can.manage,
    subject: 'invitation',
    input: z.strictObject({ email, level: z.enum(accessLevels) }),
    output: invitationSchema.extend({ path: z.string() }),
    async handler(change, invited) {
      const { db, companyId, actor } = change;
      await lockCompany(change);
      const member = await db
        .selectFrom('members')
        .innerJoin('people', 'people.id', 'personId')
        .select('name')
        .where((row) => row.and({ companyId, email: invited.email }))
        .executeTakeFirst();
      if (member) throw new Refusal('conflict', `email: ${member.name} is already a member`);
      await db
        .deleteFrom('invitations')
        .where('companyId', '=', companyId)
        .where((row) => row('email', '=', invited.email).or('expiresAt', '<', new Date()))
        .execute();
      const waiting = await db
        .selectFrom('invitations')
        .select('id')
        .where('companyId', '=', companyId)
        .execute();
      if (waiting.length >= WAITING_MAX)
        throw new Refusal('too_many', `${WAITING_MAX} invitations are already waiting.`);

      const token = newToken('');
      const invitation = { ...invited, id: newId(), expiresAt: new Date(Date.now() + LIFE_MS) };
      await db
        .insertInto('invitations')
        .values({ ...invitation, companyId, invitedBy: actor.id, tokenHash: sha256Hex(token) })
        .execute();
      // A browser sends no fragment, so the token reaches no proxy's log.
      return { ...invitation, path: `/join#${token}` };
    },
  }),
  defineCommand({
    name: 'invitations.withdraw',
    summary: 'Withdraw an invitation',
    route: 'DELETE /invitations/:id',
    access: can.manage,
    subject: 'invitation',
    input: z.strictObject({ id }),
    output: invitationSchema,
    handler: ({ db, companyId }, invitation) =>
      db
        .deleteFrom('invitations')
        .where((row) => row.and({ companyId, id: invitation.id }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('invitation')),
  }),
];
