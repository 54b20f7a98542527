import { sql } from 'kysely';
import { z } from 'zod';
import { mulDiv, type Cash } from '#base/money/index.ts';
import { defineQuery } from '#core/actions/action.ts';
import { cash } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { accounts, type Posting } from '#risk/portfolio/postings.ts';

const rowSchema = z
  .object({
    month: z.string().describe("Such as `2026-03`, in UTC on the desk's clock."),
    strategy: z
      .string()
      .nullable()
      .describe('Null for what no strategy opened, such as an order by hand or a bet.'),
    realised: cash.describe('Before fees.'),
    fees: cash,
    profit: cash,
  })
  .meta({ id: 'RealisedProfit' });
type Row = z.output<typeof rowSchema>;

export interface Entry extends Pick<Row, 'month' | 'strategy'> {
  readonly postings: readonly Posting[];
}

/** What each strategy has put into a position that is still held. */
type Stakes = ReadonlyMap<string | null, Cash>;

/** In proportion to the stakes, with no millionth lost. */
function shareOut(amount: Cash, stakes: Stakes): [string | null, Cash][] {
  const total = stakes.values().reduce((sum, stake) => sum + stake, 0);
  let [counted, given] = [0, 0];
  return [...stakes].map(([strategy, stake]) => {
    const before = given;
    given = Math.sign(amount) * mulDiv(Math.abs(amount), (counted += stake), total, 'down');
    return [strategy, given - before];
  });
}

/** What closing a position gains or loses belongs to the strategies that opened it, whoever sells. */
export function attribute(entries: readonly Entry[]): Row[] {
  const rows = new Map<string, Row>();
  const held = new Map<string, Stakes>();
  for (const { month, strategy, postings } of entries) {
    const positions = postings.filter(({ account }) => account.startsWith('position:'));
    const closed = new Map<string | null, Cash>();
    for (const { account, amount } of positions) {
      const stakes = new Map(held.get(account));
      if (amount > 0) stakes.set(strategy, (stakes.get(strategy) ?? 0) + amount);
      for (const [owner, part] of amount < 0 ? shareOut(-amount, stakes) : []) {
        stakes.set(owner, stakes.get(owner)! - part);
        if (part > 0) closed.set(owner, (closed.get(owner) ?? 0) + part);
      }
      held.set(account, new Map([...stakes].filter(([, stake]) => stake > 0)));
    }
    const owners = closed.size > 0 ? closed : new Map([[strategy, 1]]);
    for (const { account, amount } of postings) {
      if (account !== accounts.realised && account !== accounts.fees) continue;
      for (const [owner, part] of shareOut(amount, owners)) {
        const key = JSON.stringify([month, owner]);
        const row = rows.get(key) ?? { month, strategy: owner, realised: 0, fees: 0, profit: 0 };
        if (account === accounts.fees) row.fees += part;
        else row.realised -= part;
        rows.set(key, { ...row, profit: row.realised - row.fees });
      }
    }
  }
  return [...rows.values()].toSorted(
    (left, right) => right.month.localeCompare(left.month) || right.profit - left.profit,
  );
}

async function readEntries({ db, companyId }: InCompany): Promise<Entry[]> {
  const { rows } = await sql<Entry>`
    select to_char(entry.at at time zone 'UTC', 'YYYY-MM') as month, orders.strategy, lines.postings
    from journal_entries entry
    join (
      select entry_id, json_agg(json_build_object('account', account, 'amount', amount)) as postings from postings
      where company_id = ${companyId} and (account in (${accounts.realised}, ${accounts.fees}) or account like 'position:%')
      group by entry_id
    ) lines on lines.entry_id = entry.id
    left join fills on fills.company_id = ${companyId} and entry.cause = 'fill:' || fills.id
    left join orders on orders.id = fills.order_id
    where entry.company_id = ${companyId} order by entry.id`.execute(db);
  return rows;
}

export const getRealisedProfit = defineQuery({
  name: 'portfolio.getRealisedProfit',
  summary: "Read realised profit and fees by month and strategy. The rows add up to the portfolio's",
  route: 'GET /portfolio/profit',
  access: can.read,
  input: z.strictObject({}),
  output: z.object({ rows: z.array(rowSchema) }),
  handler: async (context) => ({ rows: attribute(await readEntries(context)) }),
});
