import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { clientId, id } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { checkTarget, createGoal, goalFields, goalSchema, newGoalSchema, withProgress } from './goal.ts';

export const listGoals = defineQuery({
  name: 'goals.list',
  summary: "List the company's goals, with where each target stands",
  route: 'GET /goals',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(goalSchema),
  async handler(context, page) {
    const goals = await readPage(
      context.db.selectFrom('goals').selectAll().where('companyId', '=', context.companyId),
      page,
    );
    return { ...goals, items: await withProgress(context, goals.items) };
  },
});

export const goalActions = [
  listGoals,
  defineCommand({
    name: 'goals.create',
    summary: 'Set a goal, under the mission or under another goal',
    route: 'POST /goals',
    creates: true,
    access: can.writeGoals,
    subject: 'goal',
    input: newGoalSchema.extend({ clientId: clientId.optional() }),
    output: goalSchema,
    handler: async (change, { clientId: _clientId, ...goal }) =>
      (await withProgress(change, [await createGoal(change, goal)]))[0]!,
  }),
  defineCommand({
    name: 'goals.update',
    summary: 'Change a goal, or mark it achieved or dropped',
    route: 'PATCH /goals/:id',
    access: can.writeGoals,
    subject: 'goal',
    input: z.strictObject(goalFields).partial().extend({ id }),
    output: goalSchema,
    async handler(change, { target, ...changes }) {
      checkTarget(change.core, target);
      const goal = await change.db
        .updateTable('goals')
        .set({ ...changes, target: target && JSON.stringify(target) })
        .where((row) => row.and({ companyId: change.companyId, id: changes.id }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('goal'));
      return (await withProgress(change, [goal]))[0]!;
    },
  }),
];
