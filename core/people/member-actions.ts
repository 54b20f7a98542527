import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import { id } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { accessLevels, can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { email } from './person-actions.ts';

const memberSchema = z
  .object({ id, name: z.string(), email: z.string(), level: z.enum(accessLevels) })
  .meta({ id: 'Member' });

async function requireAnOwner({ db, companyId }: Change): Promise<void> {
  const owner = await db
    .selectFrom('members')
    .select('personId')
    .where((row) => row.and({ companyId, level: 'owner' }))
    .executeTakeFirst();
  if (!owner) throw new Refusal('conflict', 'A company must keep at least one owner.');
}

export const memberActions = [
  defineQuery({
    name: 'members.list',
    summary: "List the company's people and their access levels",
    route: 'GET /members',
    access: { ...can.read, agents: 'never' },
    input: z.strictObject(paging),
    output: pageOf(memberSchema),
    handler: ({ db, companyId }, page) =>
      readPage(
        db
          .selectFrom('members')
          .innerJoin('people', 'people.id', 'members.personId')
          .select(['id', 'name', 'email', 'level'])
          .where('companyId', '=', companyId),
        page,
      ),
  }),
  defineCommand({
    name: 'members.set',
    summary: "Change a member's level. The operator may also add anyone who can sign in",
    route: 'POST /members',
    access: can.manage,
    subject: 'member',
    input: z.strictObject({ email, level: z.enum(accessLevels) }),
    output: memberSchema,
    async handler(change, { email: address, level }) {
      await lockCompany(change);
      const person = await change.db
        .selectFrom('people')
        .selectAll()
        .where('email', '=', address)
        // Nothing has checked that a person owns their address, so a stranger joins only by holding an invitation.
        .$if(!change.actor.operator, (people) =>
          people.where('id', 'in', (query) =>
            query.selectFrom('members').select('personId').where('companyId', '=', change.companyId),
          ),
        )
        .executeTakeFirstOrThrow(() => invalidField('email', 'no member has it: invite them'));
      await change.db
        .insertInto('members')
        .values({ companyId: change.companyId, personId: person.id, level })
        .onConflict((conflict) => conflict.columns(['companyId', 'personId']).doUpdateSet({ level }))
        .execute();
      await requireAnOwner(change);
      return { ...person, level };
    },
  }),
  defineCommand({
    name: 'members.remove',
    summary: "Take away a person's access to the company",
    route: 'DELETE /members/:id',
    access: can.manage,
    subject: 'member',
    input: z.strictObject({ id }),
    output: z.object({ id }),
    async handler(change, member) {
      await lockCompany(change);
      await change.db
        .deleteFrom('members')
        .where((row) => row.and({ companyId: change.companyId, personId: member.id }))
        .returning('personId')
        .executeTakeFirstOrThrow(notFound('member'));
      await requireAnOwner(change);
      return member;
    },
  }),
];
