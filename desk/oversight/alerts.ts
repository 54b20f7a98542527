import { describeCash } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { AlertSource, Trouble } from '#core/alerts/alert.ts';
import { readDesk } from '../desks/desk.ts';
import { readPortfolio } from '../ledger/portfolio.ts';
import { readFeedHealth, type FeedHealth } from './feed-health.ts';

/** Long enough for a feed to reconnect, or another worker to take the desk over. */
const GRACE_SECONDS = 30;

const pages: Record<FeedHealth['kind'], string> = {
  engine: '',
  replay: '',
  venue: '/venues',
  news: '/research',
  odds: '/sportsbooks',
};

async function troubles(company: InCompany): Promise<Trouble[]> {
  const { db, companyId } = company;
  if (!(await db.selectFrom('desks').select('mode').where('companyId', '=', companyId).executeTakeFirst()))
    return [];
  const down = (await readFeedHealth(company, await readDesk(company))).filter(({ isDown }) => isDown);
  const all = down.map(({ kind, name, detail }): Trouble => ({
    ...{ key: `${kind} ${name}`, topic: 'feeds', afterSeconds: GRACE_SECONDS },
    ...{ title: `${name} is down`, detail, page: pages[kind] },
  }));
  const unknown = await db
    .selectFrom('orders')
    .select('id')
    .where((row) => row.and({ companyId, status: 'unknown' }))
    .limit(1)
    .execute();
  if (unknown.length === 0) return all;
  const detail = 'The venue has not said what became of it. Its capital stays reserved.';
  return [
    ...all,
    {
      key: 'unknown order',
      topic: 'breaches',
      afterSeconds: GRACE_SECONDS,
      title: 'An order is unknown',
      detail,
      page: '/portfolio/orders',
    },
  ];
}

async function digest(company: InCompany): Promise<string[]> {
  const portfolio = await readPortfolio(company);
  if (!portfolio) return [];
  const { mode, state } = await readDesk(company);
  const { equity, profit, profitToday, exposure, drawdown, positions } = portfolio;
  return [
    `The ${mode} desk is ${state}. Equity ${describeCash(equity)}.`,
    `Profit ${describeCash(profitToday)} today, ${describeCash(profit)} in all. Drawdown ${describeCash(drawdown)}.`,
    `Exposure ${describeCash(exposure)}. Positions: ${positions.length}.`,
  ];
}

export const deskAlerts: AlertSource = { name: 'desk', troubles, digest };
