import { z } from 'zod';
import { newId } from '#base/ids.ts';
import type { PersonActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { cash, cashInput, id, longText, name, text, time } from '../actions/fields.ts';
import { accessLevels } from '../actions/permissions.ts';
import { recordVersion } from '../governance/versions.ts';

export const companySchema = z
  .object({
    id,
    name: z.string(),
    mission: z.string(),
    strategy: z.string().describe('The strategy document, in Markdown.'),
    monthlyBudget: cash.nullable(),
    monthlyTokens: z.int().nullable(),
    spent: cash.describe('In this calendar month, in UTC.'),
    level: z.enum(accessLevels).nullable().describe("The caller's access level. Null for an agent."),
    sections: z.array(z.string()).describe('What it has beyond the core, such as `desk`.'),
    createdAt: time,
  })
  .meta({ id: 'Company' });

export type Company = z.output<typeof companySchema>;

export const companyFields = {
  name,
  mission: text(10_000),
  strategy: longText,
  monthlyBudget: cashInput.nullable(),
  monthlyTokens: z
    .int()
    .min(0)
    .max(1e15)
    .nullable()
    .describe('A cap on model tokens, beside the one in dollars.'),
};

export const newCompanySchema = z.strictObject({
  name,
  mission: companyFields.mission.default(''),
  strategy: companyFields.strategy.default(''),
  monthlyBudget: companyFields.monthlyBudget.prefault(null),
  monthlyTokens: companyFields.monthlyTokens.optional(),
});

/** Its creator owns it, and its own audit chain opens with its creation. */
export async function createCompany(
  change: Change<PersonActor>,
  company: z.output<typeof newCompanySchema>,
): Promise<Company> {
  const created = await change.db
    .insertInto('companies')
    .values({ id: newId(), ...company })
    .returningAll()
    .executeTakeFirstOrThrow();
  await change.db
    .insertInto('members')
    .values({ companyId: created.id, personId: change.actor.id, level: 'owner' })
    .execute();
  change.within(created.id).record('companies.create', {
    subject: `company:${created.id}`,
    data: z.encode(newCompanySchema, company),
  });
  await recordVersion(change.within(created.id), created.id, company.strategy);
  return { ...created, spent: 0, level: 'owner', sections: [] };
}

/** Makes changes to a company's budgets, org chart and members take turns. Take it before any other lock. */
export async function lockCompany({ db, companyId }: Change): Promise<void> {
  await db.selectFrom('companies').select('id').where('id', '=', companyId).forNoKeyUpdate().execute();
}
