import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { formatRate } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { clientId, id } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can, type Permission } from '../actions/permissions.ts';
import { checkTarget, createGoal, goalFields, goalSchema, newGoalSchema, withProgress } from './goal.ts';

/** An agent proposes goals, so that it cannot move what it is judged by. */
const setGoals = {
  name: 'goals.set',
  levels: ['owner'],
  agents: 'never',
  assistants: true,
} as const satisfies Permission;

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
    access: setGoals,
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
    access: setGoals,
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
  defineCommand({
    name: 'goals.achieve',
    summary: 'Mark a goal achieved. If it has a target, the records must show it met',
    route: 'POST /goals/:id/achieve',
    access: can.writeGoals,
    tool: true,
    subject: 'goal',
    input: z.strictObject({ id }),
    output: goalSchema,
    async handler(change, input) {
      const stored = await change.db
        .selectFrom('goals')
        .selectAll()
        .where((row) => row.and({ companyId: change.companyId, id: input.id }))
        .forNoKeyUpdate()
        .executeTakeFirstOrThrow(notFound('goal'));
      if (stored.status === 'dropped') throw new Refusal('conflict', 'The goal was dropped.');
      const goal = (await withProgress(change, [stored]))[0]!;
      if (goal.target && !goal.progress?.met) {
        const current = goal.progress ? formatRate(goal.progress.current) : 'no figure';
        throw new Refusal('conflict', `Its target is not met: the records show ${current}.`);
      }
      await change.db.updateTable('goals').set({ status: 'achieved' }).where('id', '=', goal.id).execute();
      return { ...goal, status: 'achieved' as const };
    },
  }),
];
