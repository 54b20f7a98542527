import { sql } from 'kysely';
import { z } from 'zod';
import type { Cash } from '#base/money/index.ts';
import { defineQuery } from '#core/actions/action.ts';
import { cash, id, price, size, time } from '#core/actions/fields.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { resultSources } from '#markets/market.ts';
import { outcomes } from '#markets/order.ts';
import type { Posting } from '#risk/index.ts';
import { noDesk } from '../desks/desk.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId } from '../market-data/market-view.ts';
import { checkLedger } from './check.ts';
import { portfolioSchema, readPortfolio } from './portfolio.ts';

const CURVE_POINTS_MAX = 600;

export const settlementSchema = z.object({
  id,
  market: z.string(),
  outcome: z.enum(outcomes),
  size,
  payout: price.describe('What YES paid.'),
  resultSource: z.enum(resultSources),
  cost: cash,
  fees: cash,
  proceeds: cash,
  profit: cash.describe('After fees.'),
  at: time,
});

const entrySchema = z
  .object({
    id,
    cause: z.string(),
    at: time,
    postings: z
      .array(z.object({ account: z.string(), amount: cash }))
      .describe('Debits are positive. They sum to zero.'),
  })
  .meta({ id: 'JournalEntry' });

const postingsOfEntry = sql<Posting[]>`(
  select jsonb_agg(jsonb_build_object('account', account, 'amount', amount) order by amount desc)
  from postings where entry_id = journal_entries.id
)`.as('postings');

export const getPortfolio = defineQuery({
  name: 'portfolio.get',
  summary: 'Read cash, equity, exposure and positions, from the ledger',
  route: 'GET /portfolio',
  access: can.read,
  input: z.strictObject({}),
  output: portfolioSchema,
  async handler(context) {
    const portfolio = await readPortfolio(context);
    if (!portfolio) throw noDesk();
    return portfolio;
  },
});

export const getEquityCurve = defineQuery({
  name: 'portfolio.getEquityCurve',
  summary: `Read equity over the desk's whole life, oldest first, thinned to about ${CURVE_POINTS_MAX} points`,
  route: 'GET /portfolio/equity',
  access: can.read,
  input: z.strictObject({}),
  output: z.object({ points: z.array(z.object({ at: time, equity: cash })) }),
  async handler({ db, companyId }) {
    const { rows } = await sql<{ at: Date; equity: Cash }>`
      select at, equity from (
        select at, equity, row_number() over (order by at) as place, count(*) over () as total
        from equity_samples where company_id = ${companyId}
      ) as samples
      where place = total or (place - 1) % (total / ${CURVE_POINTS_MAX} + 1) = 0
      order by at
    `.execute(db);
    return { points: rows };
  },
});

export const listSettlements = defineQuery({
  name: 'settlements.list',
  summary: 'List the positions that have settled',
  route: 'GET /settlements',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional() }),
  output: pageOf(settlementSchema.extend({ marketTitle: z.string() }).meta({ id: 'Settlement' })),
  handler: ({ db, companyId }, { market, ...page }) =>
    readPage(
      db
        .selectFrom('settlements')
        .selectAll()
        .select(marketTitleOf('settlements'))
        .where((row) => row.and({ companyId, market })),
      page,
    ),
});

export const listJournal = defineQuery({
  name: 'ledger.list',
  summary: 'Read the double-entry journal',
  route: 'GET /ledger',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(entrySchema),
  handler: ({ db, companyId }, page) =>
    readPage(
      db.selectFrom('journalEntries').selectAll().select(postingsOfEntry).where('companyId', '=', companyId),
      page,
    ),
});

export const verifyLedger = defineQuery({
  name: 'ledger.verify',
  summary: 'Recount the ledger from its postings, and compare balances, positions, bets and orders',
  route: 'GET /ledger/verification',
  access: can.read,
  input: z.strictObject({}),
  output: z.object({ balanced: z.boolean(), problems: z.array(z.string()) }),
  async handler(context) {
    const problems = await checkLedger(context);
    return { balanced: problems.length === 0, problems };
  },
});
