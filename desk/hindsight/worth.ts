import { z } from 'zod';
import type { Cash } from '#base/money/index.ts';
import { defineQuery } from '#core/actions/action.ts';
import { actorRefSchema } from '#core/actions/actor.ts';
import { cash, id, time } from '#core/actions/fields.ts';
import { can } from '#core/actions/permissions.ts';
import { readDesk } from '../desks/desk.ts';
import { DECISIONS_MAX, readDecisions, type Decision } from './decisions.ts';

const REFUSALS_SHOWN_MAX = 50;
const sizes = ['small', 'medium', 'large'] as const;

const counts = { count: z.int(), settled: z.int().describe('Of those, how many have a result.') };
const refusedSchema = z.object({
  ...counts,
  hypotheticalProfit: cash.describe(
    'Had the settled ones been placed. Below zero, refusing them saved money.',
  ),
});
const tallySchema = z
  .object({
    approved: z.object({ ...counts, profit: cash.describe('Of their real fills, if held to settlement.') }),
    rejected: refusedSchema,
    expired: refusedSchema,
    repeats: z.int().describe('Refusals of a trade that had just been refused. They are in no other figure.'),
  })
  .meta({ id: 'DecisionTally' });

function tally(decisions: readonly Decision[]): z.output<typeof tallySchema> {
  const of = (status: Decision['status']): { count: number; settled: number; profit: Cash } => {
    const these = decisions.filter((each) => each.status === status && !each.isRepeat);
    const profits = these.flatMap(({ profit }) => profit ?? []);
    return {
      count: these.length,
      settled: profits.length,
      profit: profits.reduce((sum, each) => sum + each, 0),
    };
  };
  const refused = (status: Decision['status']): z.output<typeof refusedSchema> => {
    const { profit, ...counted } = of(status);
    return { ...counted, hypotheticalProfit: profit };
  };
  const repeats = decisions.filter(({ isRepeat }) => isRepeat).length;
  return { approved: of('approved'), rejected: refused('rejected'), expired: refused('expired'), repeats };
}

function sizeOf({ worstLoss }: Decision, bankroll: Cash): (typeof sizes)[number] {
  if (worstLoss < bankroll / 100) return 'small';
  return worstLoss < (3 * bankroll) / 100 ? 'medium' : 'large';
}

export const getApprovalWorth = defineQuery({
  name: 'desk.getApprovalWorth',
  summary: `Read how often people agreed with the last ${DECISIONS_MAX} orders put to them, and what their refusals would have made`,
  route: 'GET /desk/approval-worth',
  access: can.read,
  input: z.strictObject({}),
  output: z.object({
    total: tallySchema,
    groups: z.array(
      z.object({
        strategy: z.string().nullable(),
        size: z
          .enum(sizes)
          .describe('By the worst loss asked for: under 1% of the bankroll, under 3%, or more.'),
        tally: tallySchema,
      }),
    ),
    refusals: z
      .array(
        z.object({
          id: id.describe("The request's."),
          summary: z.string(),
          status: z.string(),
          decidedBy: actorRefSchema.nullable(),
          reason: z.string().nullable(),
          createdAt: time,
          hypotheticalProfit: cash.nullable().describe('Null until its markets have settled.'),
        }),
      )
      .describe(`The latest ${REFUSALS_SHOWN_MAX}.`),
  }),
  async handler(context) {
    const { bankroll } = await readDesk(context);
    const decisions = await readDecisions(context);
    const groups = [...Map.groupBy(decisions, ({ strategy }) => strategy)].flatMap(([strategy, own]) =>
      sizes.flatMap((size) => {
        const these = own.filter((each) => sizeOf(each, bankroll) === size);
        return these.length > 0 ? [{ strategy, size, tally: tally(these) }] : [];
      }),
    );
    const refusals = decisions
      .filter(({ status, isRepeat }) => status !== 'approved' && !isRepeat)
      .slice(-REFUSALS_SHOWN_MAX)
      .map((each) => ({ ...each, hypotheticalProfit: each.profit }));
    return { total: tally(decisions), groups, refusals: refusals.toReversed() };
  },
});
