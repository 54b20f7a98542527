import { sql } from 'kysely';
import { z } from 'zod';
import type { Cash } from '#base/money/index.ts';
import { cash, price, size } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { outcomes } from '#markets/order.ts';
import { venues } from '#markets/venues.ts';
import { betAccounts } from '#risk/bets.ts';
import { accounts, markedValue, type Position } from '#risk/index.ts';
import { owedIn } from './journal.ts';

const positionSchema = z
  .object({
    market: z.string(),
    marketTitle: z.string(),
    outcome: z.enum(outcomes),
    size,
    cost: cash,
    fees: cash,
    mark: price.describe('What a sale would bring, from the firm bid.'),
    markStale: z.boolean().describe('The book gives no mark now, so this is its last one.'),
    value: cash,
    profit: cash.describe('At its mark, after fees.'),
  })
  .meta({ id: 'Position' });

export const portfolioSchema = z
  .object({
    cash,
    equity: cash.describe('Cash, winnings owed, every position at its mark, and the profit of settled bets.'),
    exposure: cash.describe('The worst-case loss of positions, working orders, pending approvals and bets.'),
    capital: cash.describe('What was paid in.'),
    profit: cash.describe('Equity less capital: realised plus unrealised, less fees.'),
    realised: cash.describe('Before fees.'),
    unrealised: cash.describe('Before fees.'),
    fees: cash,
    profitToday: cash.describe(
      "Since midnight UTC on the desk's clock, or since a person resumed after a loss.",
    ),
    drawdown: cash.describe('How far equity is below its peak.'),
    venues: z.array(z.object({ venue: z.enum(venues), cash, exposure: cash })),
    positions: z.array(positionSchema),
    bets: z
      .object({ staked: cash.describe('On open bets.'), profit: cash.describe('Of settled bets.') })
      .describe('At sportsbooks.'),
    awaitingRedemption: z
      .array(z.object({ market: z.string(), amount: cash }))
      .describe('Winnings that count in equity, but are not cash until they are redeemed or paid.'),
  })
  .meta({ id: 'Portfolio' });

export type Portfolio = z.output<typeof portfolioSchema>;

const sumOf = (amounts: Cash[]): Cash => amounts.reduce((sum, amount) => sum + amount, 0);

const allBalances = sql<Record<string, Cash>>`(
  select coalesce(jsonb_object_agg(account, amount), '{}') from balances where company_id = desks.company_id
)`;

const allPositions = sql<(Position & { marketTitle: string })[]>`(
  select coalesce(jsonb_agg(jsonb_build_object(
    'marketId', market_id, 'marketTitle', terms ->> 'title', 'outcome', outcome, 'size', size,
    'cost', cost, 'fees', fees, 'mark', mark, 'markStale', mark_stale
  ) order by seq desc, outcome desc), '[]')
  from positions join markets on (markets.company_id, markets.id) = (positions.company_id, market_id)
  where positions.company_id = desks.company_id
)`;

/** Undefined for a company with no desk. One statement, so that a fill is seen whole or not at all. */
export async function readPortfolio({ db, companyId }: InCompany): Promise<Portfolio | undefined> {
  const desk = await db
    .selectFrom('desks')
    .select(['exposure', 'lossWatch', allBalances.as('balances'), allPositions.as('held')])
    .where('companyId', '=', companyId)
    .executeTakeFirst();
  if (!desk) return undefined;

  const balanceOf = (account: string): Cash => desk.balances[account] ?? 0;
  const byVenue = venues.map((venue) => ({
    venue,
    cash: balanceOf(accounts.cash(venue)),
    exposure: desk.exposure[venue] ?? 0,
  }));
  const positions = desk.held.map((position) => {
    const value = markedValue(position);
    return { ...position, market: position.marketId, value, profit: value - position.cost - position.fees };
  });
  const totalCash = sumOf(byVenue.map((each) => each.cash));
  const owed = owedIn(Object.entries(desk.balances).map(([account, amount]) => ({ account, amount })));
  const stakes = Object.keys(desk.balances).filter((account) => account.startsWith(betAccounts.stake('')));
  const staked = sumOf(stakes.map(balanceOf));
  const bets = { staked, profit: staked + balanceOf(betAccounts.sportsbooks) };
  const equity = totalCash + bets.profit + sumOf([...positions.map(({ value }) => value), ...owed.values()]);
  const capital = 0 - balanceOf(accounts.capital);
  return {
    cash: totalCash,
    equity,
    exposure: staked + sumOf(byVenue.map(({ exposure }) => exposure)),
    capital,
    profit: equity - capital,
    realised: 0 - balanceOf(accounts.realised),
    unrealised: sumOf(positions.map(({ value, cost }) => value - cost)),
    fees: balanceOf(accounts.fees),
    profitToday: equity - (desk.lossWatch?.dayStartEquity ?? equity),
    drawdown: Math.max(0, (desk.lossWatch?.peakEquity ?? equity) - equity),
    venues: byVenue,
    awaitingRedemption: [...owed].map(([market, amount]) => ({ market, amount })),
    positions,
    bets,
  };
}
