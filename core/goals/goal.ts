import { z } from 'zod';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { id, name, rate, text, time } from '../actions/fields.ts';
import { checkReference, type InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import type { Core } from '../core.ts';

const NESTING_MAX = 10;

const measureUnits = ['dollars', 'share', 'count'] as const;

/** A figure that comes from the company's records, against which a goal can set a target. */
export interface Measure {
  readonly name: string;
  readonly label: string;
  readonly unit: (typeof measureUnits)[number];
  /** In millionths. Null when this company has no such figure. */
  read(company: InCompany): Promise<number | null>;
}

const targetSchema = z.strictObject({ measure: name, bound: z.enum(['at-least', 'at-most']), value: rate });
export type GoalTarget = z.output<typeof targetSchema>;

const goalStatus = z.enum(['active', 'achieved', 'dropped']);

export const goalSchema = z
  .object({
    id,
    parentId: id.nullable(),
    title: z.string(),
    description: z.string(),
    status: goalStatus,
    target: targetSchema.nullable(),
    progress: z
      .object({ label: z.string(), unit: z.enum(measureUnits), current: rate, met: z.boolean() })
      .nullable()
      .describe('Where the target stands now, read from the records.'),
    createdAt: time,
  })
  .meta({ id: 'Goal' });

export type Goal = z.output<typeof goalSchema>;

export const goalFields = {
  title: name,
  description: text(10_000),
  target: targetSchema.nullable(),
  status: goalStatus,
};

export const newGoalSchema = z.strictObject({
  title: name,
  description: goalFields.description.default(''),
  target: goalFields.target.prefault(null),
  parentId: id.nullable().default(null),
});

export function checkTarget(core: Core, target: GoalTarget | null | undefined): void {
  const { measures } = core.registry;
  if (target && !measures.has(target.measure)) {
    throw invalidField('target.measure', `must be one of ${[...measures.keys()].join(', ')}`);
  }
}

async function progressOf(
  company: InCompany & { core: Core },
  target: GoalTarget,
): Promise<Goal['progress']> {
  const measure = company.core.registry.measures.get(target.measure);
  const current = (await measure?.read(company)) ?? null;
  if (!measure || current === null) return null;
  const met = target.bound === 'at-least' ? current >= target.value : current <= target.value;
  return { label: measure.label, unit: measure.unit, current, met };
}

export async function withProgress(
  company: InCompany & { core: Core },
  goals: Omit<Goal, 'progress'>[],
): Promise<Goal[]> {
  const measured: Goal[] = [];
  for (const goal of goals)
    measured.push({ ...goal, progress: goal.target && (await progressOf(company, goal.target)) });
  return measured;
}

/** A goal and those above it, nearest first. */
export async function goalsUpFrom(
  { db }: InCompany,
  goalId: string | null,
): Promise<Pick<Goal, 'id' | 'title' | 'parentId'>[]> {
  const goals: Pick<Goal, 'id' | 'title' | 'parentId'>[] = [];
  for (let next = goalId; next !== null; next = goals.at(-1)!.parentId) {
    goals.push(
      await db
        .selectFrom('goals')
        .select(['id', 'title', 'parentId'])
        .where('id', '=', next)
        .executeTakeFirstOrThrow(),
    );
  }
  return goals;
}

export type NewGoal = z.output<typeof newGoalSchema>;

export async function checkGoal(change: Change, goal: NewGoal): Promise<void> {
  checkTarget(change.core, goal.target);
  await checkReference(change, 'parentId', 'goals', goal.parentId);
  if ((await goalsUpFrom(change, goal.parentId)).length >= NESTING_MAX) {
    throw invalidField('parentId', `goals nest at most ${NESTING_MAX} deep`);
  }
}

/** Refuses, naming the field, a goal that has been achieved or dropped. */
export async function checkActive(
  { db, companyId }: InCompany,
  field: string,
  goalId: string | null,
): Promise<void> {
  if (goalId === null) return;
  const goal = await db
    .selectFrom('goals')
    .select(['title', 'status'])
    .where((row) => row.and({ companyId, id: goalId }))
    .executeTakeFirst();
  if (goal && goal.status !== 'active')
    throw invalidField(field, `the goal "${goal.title}" has been ${goal.status}`);
}

export async function createGoal(change: Change, goal: NewGoal): Promise<Omit<Goal, 'progress'>> {
  await checkGoal(change, goal);
  return change.db
    .insertInto('goals')
    .values({
      ...goal,
      id: newId(),
      companyId: change.companyId,
      target: goal.target && JSON.stringify(goal.target),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}
