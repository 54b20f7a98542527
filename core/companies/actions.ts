import { sql, type AliasedRawBuilder } from 'kysely';
import { z } from 'zod';
import { defineCommand, defineQuery, type Context } from '../actions/action.ts';
import { accessLevelOf } from '../actions/authorize.ts';
import { clientId } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { enforceBudgets } from '../budgets/enforce.ts';
import { companySpend } from '../budgets/spend.ts';
import type { Core } from '../core.ts';
import { recordVersion } from '../governance/versions.ts';
import { companyFields, companySchema, createCompany, newCompanySchema, type Company } from './company.ts';

function sectionsIn({ registry }: Core): AliasedRawBuilder<string[], 'sections'> {
  const each = [...registry.templateSections.values()].flatMap(({ name, isPresent }) =>
    isPresent ? [sql`case when ${isPresent} then ${name} end`] : [],
  );
  return sql<string[]>`array_remove(array[${sql.join(each)}]::text[], null)`.as('sections');
}

async function readCompany(context: Context): Promise<Company> {
  const { db, companyId, actor } = context;
  const company = await db
    .selectFrom('companies')
    .selectAll()
    .select([companySpend, sectionsIn(context.core)])
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  return { ...company, level: actor.kind === 'person' ? await accessLevelOf(context, actor.id) : null };
}

export const companyActions = [
  defineQuery({
    name: 'companies.list',
    summary: 'List the companies that the caller belongs to',
    route: 'GET /companies',
    access: 'person',
    input: z.strictObject(paging),
    output: pageOf(companySchema),
    handler: ({ core, db, actor }, page) =>
      readPage(
        db
          .selectFrom('companies')
          .innerJoin('members', 'members.companyId', 'companies.id')
          .selectAll('companies')
          .select(['level', companySpend, sectionsIn(core)])
          .where('personId', '=', actor.id),
        page,
      ),
  }),
  defineCommand({
    name: 'companies.create',
    summary: 'Create an empty company, owned by the caller',
    route: 'POST /companies',
    creates: true,
    access: 'operator',
    subject: 'company',
    input: newCompanySchema.extend({ clientId: clientId.optional() }),
    output: companySchema,
    handler: (change, { clientId: _clientId, ...company }) => createCompany(change, company),
  }),
  defineQuery({
    name: 'companies.get',
    summary: 'Read the company, with its mission and strategy document',
    route: 'GET /',
    access: can.read,
    input: z.strictObject({}),
    output: companySchema,
    handler: readCompany,
  }),
  defineCommand({
    name: 'companies.update',
    summary: "Change the company's name, mission, strategy document or monthly budget",
    route: 'PATCH /',
    access: can.manage,
    subject: 'company',
    input: z.strictObject(companyFields).partial(),
    output: companySchema,
    async handler(change, changes) {
      const id = change.companyId;
      await change.db
        .updateTable('companies')
        .set({ id, ...changes })
        .where('id', '=', id)
        .execute();
      if (changes.strategy !== undefined) await recordVersion(change, id, changes.strategy);
      await enforceBudgets(change);
      return readCompany(change);
    },
  }),
];
