import { sql } from 'kysely';
import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { cash } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { monthStart } from './spend.ts';

const totals = {
  count: z.int(),
  amount: cash,
  estimated: cash.describe('The part of the amount that is an upper bound.'),
  tokens: z.int(),
};

const sums = [
  sql<number>`count(*)`.as('count'),
  sql<number>`sum(amount)::bigint`.as('amount'),
  sql<number>`coalesce(sum(amount) filter (where estimated), 0)::bigint`.as('estimated'),
  sql<number>`sum(tokens)::bigint`.as('tokens'),
] as const;

export const summarizeCosts = defineQuery({
  name: 'costs.summary',
  summary: "Add up this month's costs by day and by model",
  route: 'GET /costs/summary',
  access: can.read,
  input: z.strictObject({}),
  output: z
    .object({
      days: z.array(z.object({ day: z.iso.date(), ...totals })).describe('Oldest first, in UTC.'),
      models: z
        .array(z.object({ provider: z.string().nullable(), model: z.string().nullable(), ...totals }))
        .describe('Dearest first. Costs booked with no model are under null.'),
    })
    .meta({ id: 'CostSummary' }),
  async handler({ db, companyId }) {
    const costs = db
      .selectFrom('costs')
      .where('companyId', '=', companyId)
      .where('createdAt', '>=', monthStart);
    const day = sql<string>`to_char(created_at at time zone 'UTC', 'YYYY-MM-DD')`.as('day');
    return {
      days: await costs
        .select([day, ...sums])
        .groupBy('day')
        .orderBy('day')
        .execute(),
      models: await costs
        .select(['provider', 'model', ...sums])
        .groupBy(['provider', 'model'])
        .orderBy(sql`sum(amount)`, 'desc')
        .execute(),
    };
  },
});
