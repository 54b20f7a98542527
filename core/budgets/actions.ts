import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { describeCash, ONE } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { runIdOf } from '../actions/actor.ts';
import { cash, cashInput, clientId, id, text, time } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { enforceBudgets } from './enforce.ts';
import { companySpend } from './spend.ts';

/** Keeps every sum of costs, and the raise that it asks for, exact. */
const MONTHLY_SPEND_MAX = 1e9 * ONE;

const costSchema = z
  .object({ id, agentId: id, runId: id.nullable(), amount: cash, description: z.string(), createdAt: time })
  .meta({ id: 'Cost' });

export const costActions = [
  defineQuery({
    name: 'costs.list',
    summary: 'List booked costs',
    route: 'GET /costs',
    access: can.read,
    input: z.strictObject({ ...paging, agentId: id.optional() }),
    output: pageOf(costSchema),
    handler: ({ db, companyId }, { agentId, ...page }) =>
      readPage(
        db
          .selectFrom('costs')
          .selectAll()
          .where((row) => row.and({ companyId, agentId })),
        page,
      ),
  }),
  defineCommand({
    name: 'costs.book',
    summary: 'Book spend that happened elsewhere. It is booked even past a cap, and then the agent pauses',
    route: 'POST /costs',
    creates: true,
    access: can.bookCosts,
    subject: 'cost',
    input: z.strictObject({ clientId, agentId: id, amount: cashInput, description: text(500).default('') }),
    output: costSchema,
    async handler(change, { agentId, amount, description }) {
      const { actor, companyId } = change;
      if (actor.kind === 'agent' && actor.id !== agentId)
        throw new Refusal('forbidden', 'An agent may book only its own costs.');
      await checkReference(change, 'agentId', 'agents', agentId);
      await lockCompany(change);
      const { spent } = await change.db
        .selectFrom('companies')
        .select(companySpend)
        .where('id', '=', companyId)
        .executeTakeFirstOrThrow();
      if (spent + amount > MONTHLY_SPEND_MAX) {
        throw invalidField('amount', `would take the month's spend past ${describeCash(MONTHLY_SPEND_MAX)}`);
      }
      const cost = await change.db
        .insertInto('costs')
        .values({ id: newId(), companyId, agentId, runId: runIdOf(actor), amount, description })
        .returningAll()
        .executeTakeFirstOrThrow();
      await enforceBudgets(change);
      change.touch('agent');
      change.touch('company');
      return cost;
    },
  }),
];
