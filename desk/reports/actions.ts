import { z } from 'zod';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { cash, text, time } from '#core/actions/fields.ts';
import { mapPage, pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { companySpend } from '#core/budgets/spend.ts';
import { goalSchema, withProgress } from '#core/goals/goal.ts';
import { authoredBy, authoredFields } from '../authorship.ts';
import { readDesk } from '../desks/desk.ts';
import { portfolioSchema, readPortfolio } from '../ledger/portfolio.ts';
import { canOnDesk } from '../permissions.ts';

const figuresSchema = portfolioSchema
  .pick({
    equity: true,
    cash: true,
    exposure: true,
    profit: true,
    realised: true,
    fees: true,
    drawdown: true,
  })
  .extend({
    clock: time.nullable(),
    change: cash.describe('In profit, since the report before.'),
    spent: cash.describe("The agents' costs in this calendar month."),
    goals: z.array(goalSchema.pick({ id: true, title: true, target: true, progress: true })),
  });

const reportSchema = z
  .object({
    ...authoredFields,
    figures: figuresSchema,
    commentary: z.string().describe("Its author's own words."),
  })
  .meta({ id: 'Report' });

export const listReports = defineQuery({
  name: 'reports.list',
  summary: "List the CEO's reports",
  route: 'GET /reports',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(reportSchema),
  handler: async ({ db, companyId }, page) =>
    mapPage(
      await readPage(db.selectFrom('reports').selectAll().where('companyId', '=', companyId), page),
      (report) => ({
        ...report,
        figures: figuresSchema.parse(report.figures),
      }),
    ),
});

export const publishReport = defineCommand({
  name: 'reports.publish',
  summary:
    "Publish a report against the goals' targets. Its figures come from the ledger, and its author adds only words",
  route: 'POST /reports',
  creates: true,
  access: canOnDesk.report,
  subject: 'report',
  input: z.strictObject({ commentary: text(20_000).default('') }),
  output: reportSchema,
  async handler(change, { commentary }) {
    const { db, companyId } = change;
    const { clock } = await readDesk(change);
    const portfolio = (await readPortfolio(change))!;
    const { spent } = await db
      .selectFrom('companies')
      .select(companySpend)
      .where('id', '=', companyId)
      .executeTakeFirstOrThrow();
    const last = await db
      .selectFrom('reports')
      .select('figures')
      .where('companyId', '=', companyId)
      .orderBy('id', 'desc')
      .limit(1)
      .executeTakeFirst();
    const active = await db
      .selectFrom('goals')
      .selectAll()
      .where((row) => row.and({ companyId, status: 'active' }))
      .orderBy('id')
      .execute();
    const goals = await withProgress(change, active);

    const sinceLast = portfolio.profit - (last ? figuresSchema.parse(last.figures).profit : 0);
    const figures = { ...portfolio, clock, change: sinceLast, spent, goals };
    const report = await db
      .insertInto('reports')
      .values({
        ...authoredBy(change),
        commentary,
        figures: JSON.stringify(z.encode(figuresSchema, figures)),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    return { ...report, figures };
  },
});
