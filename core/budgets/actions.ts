import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { runIdOf } from '../actions/actor.ts';
import { cashInput, clientId, id, text } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { bookReport } from './book.ts';
import { costSchema } from './cost.ts';

export const costActions = [
  defineQuery({
    name: 'costs.list',
    summary: 'List booked costs',
    route: 'GET /costs',
    access: can.read,
    input: z.strictObject({ ...paging, agentId: id.optional(), runId: id.optional() }),
    output: pageOf(costSchema),
    handler: ({ db, companyId }, { agentId, runId, ...page }) =>
      readPage(
        db
          .selectFrom('costs')
          .selectAll()
          .where((row) => row.and({ companyId, agentId, runId })),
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
    input: z.strictObject({
      clientId,
      agentId: id,
      amount: cashInput,
      tokens: z.int().min(0).default(0),
      description: text(500).default(''),
    }),
    output: costSchema,
    async handler(change, { agentId, amount, tokens, description }) {
      const { actor } = change;
      if (actor.kind === 'agent' && actor.id !== agentId)
        throw new Refusal('forbidden', 'An agent may book only its own costs.');
      await checkReference(change, 'agentId', 'agents', agentId);
      return bookReport(change, { agentId, runId: runIdOf(actor), amount, tokens, description });
    },
  }),
];
