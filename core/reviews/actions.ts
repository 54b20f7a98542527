import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { clientId, id } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { readAgent } from '../agents/staff.ts';
import { dueSteps, stepSchema } from './due.ts';
import { requireAuthority, reviewSchema, writeReview } from './review.ts';
import { selectSuccessions, successionSchema, withComparison } from './succession.ts';

export const createReview = defineCommand({
  name: 'reviews.create',
  summary: 'Review an agent from its records, and keep the result',
  route: 'POST /reviews',
  creates: true,
  tool: true,
  access: can.leadStaff,
  subject: 'review',
  input: z.strictObject({ agentId: id, clientId: clientId.optional() }),
  output: reviewSchema,
  async handler(change, { agentId }) {
    const agent = await readAgent(change, agentId);
    await requireAuthority(change, agent);
    return writeReview(change, agent);
  },
});

export const listReviews = defineQuery({
  name: 'reviews.list',
  summary: 'List reviews',
  route: 'GET /reviews',
  access: can.read,
  input: z.strictObject({ ...paging, agentId: id.optional() }),
  output: pageOf(reviewSchema),
  handler: ({ db, companyId }, { agentId, ...page }) =>
    readPage(
      db
        .selectFrom('reviews')
        .selectAll()
        .where((row) => row.and({ companyId, agentId })),
      page,
    ),
});

export const listDueSteps = defineQuery({
  name: 'reviews.listDue',
  summary: 'List the reviews, swaps and ends of shadows that the records call for',
  route: 'GET /review-steps',
  access: can.leadStaff,
  input: z.strictObject({}),
  output: pageOf(stepSchema),
  handler: async (context) => ({ items: await dueSteps(context), nextCursor: null }),
});

export const listSuccessions = defineQuery({
  name: 'successions.list',
  summary: 'List successors, and how those in shadow compare with their incumbents',
  route: 'GET /successions',
  access: can.read,
  input: z.strictObject({ ...paging, agentId: id.optional().describe('As incumbent or as successor.') }),
  output: pageOf(successionSchema),
  async handler(context, { agentId, ...page }) {
    const all = selectSuccessions(context);
    const query =
      agentId === undefined
        ? all
        : all.where((row) => row('incumbentId', '=', agentId).or('successorId', '=', agentId));
    const { items, nextCursor } = await readPage(query, page);
    const successions = [];
    for (const stored of items) successions.push(await withComparison(context, stored));
    return { items: successions, nextCursor };
  },
});
