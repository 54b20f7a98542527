import { sql, type Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';

import { isWorking, workingStates } from '#markets/order-states.ts';
import { venues } from '#markets/venues.ts';
import { accounts, APPROVAL_WINDOW_MS, RiskState, type StoredOrder } from '#risk/index.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { owedIn } from '../ledger/journal.ts';

import type { DeskBasket } from './baskets/desk-basket.ts';
import { loadBaskets } from './baskets/storage.ts';
import type { DeskProposal, FillRow } from './batch.ts';
import { restoreBets } from './bet-clerk.ts';
import { deskOrderOf, type DeskOrder } from './desk-order.ts';
import { deskProposalOf } from './gatekeeper.ts';

export interface Restored {
  readonly desk: StoredDesk;
  readonly risk: RiskState;
  /** Oldest first. */
  readonly working: readonly DeskOrder[];
  readonly waiting: readonly DeskProposal[];
  readonly bets: readonly Selectable<Tables['bets']>[];
  readonly baskets: readonly DeskBasket[];
  readonly provisional: readonly FillRow[];
  /** Those that its positions, orders, fills and baskets name. */
  readonly markets: readonly Pick<Selectable<Tables['markets']>, 'terms' | 'payout' | 'resultSource'>[];
}

async function readRecentOrders({ db, companyId }: InCompany, nowMs: number): Promise<DeskOrder[]> {
  const rows = await db
    .selectFrom('orders')
    .selectAll()
    .where('companyId', '=', companyId)
    .where((row) => row('status', 'in', workingStates).or('at', '>', new Date(nowMs - APPROVAL_WINDOW_MS)))
    .orderBy('id')
    .execute();
  return rows.map(deskOrderOf);
}

/** Reads back all that an engine keeps in memory. The caller holds the lease, so nothing changes meanwhile. */
export async function restore(company: InCompany): Promise<Restored> {
  const { db, companyId } = company;
  const desk = await readDesk(company);
  const nowMs = desk.clock?.getTime() ?? 0;
  const orders = await readRecentOrders(company, nowMs);
  const waitingRows = await db
    .selectFrom('proposals')
    .selectAll()
    .where((row) => row.and({ companyId, status: 'awaiting_approval' }))
    .execute();
  const waiting = waitingRows.map(deskProposalOf);
  const reserved: StoredOrder[] = [
    ...orders,
    ...waiting.map(({ id, terms, verdicts }) => ({
      id,
      terms,
      reduces: verdicts[0]!.reduces,
      state: 'awaiting_approval' as const,
      atMs: nowMs,
      unapprovedRisk: 0,
      filled: 0,
      fillCount: 0,
    })),
  ];

  const positions = await db.selectFrom('positions').selectAll().where('companyId', '=', companyId).execute();
  const provisional = await db
    .selectFrom('fills')
    .selectAll()
    .where((row) => row.and({ companyId, status: 'provisional' }))
    .execute();
  const balances = await db.selectFrom('balances').selectAll().where('companyId', '=', companyId).execute();
  const balanceOf = (name: string): Cash => balances.find(({ account }) => account === name)?.amount ?? 0;
  const cash = Object.fromEntries(venues.map((venue) => [venue, balanceOf(accounts.cash(venue))]));

  const named = [...positions, ...reserved.map(({ terms }) => terms)].map(({ marketId }) => marketId);
  const baskets = await loadBaskets(company);
  const legs = baskets.flatMap(({ row }) => row.legs);
  const marketIds = [...new Set([...named, ...[...provisional, ...legs].map(({ market }) => market)])];
  const stored = await db
    .selectFrom('markets')
    .select(['terms', 'payout', 'resultSource'])
    .where('companyId', '=', companyId)
    .where(sql<boolean>`id = any(${marketIds})`)
    .execute();
  const markets = stored.map(({ terms }) => terms);

  const risk = new RiskState({ cash, positions, owed: owedIn(balances), orders: reserved, markets });
  const staked = await db
    .selectFrom('orders')
    .select(['market', 'strategy'])
    .distinct()
    .where('companyId', '=', companyId)
    .where(sql<boolean>`market = any(${marketIds})`)
    .where((row) => row('filled', '>', 0).or('status', 'in', workingStates))
    .execute();
  for (const { market, strategy } of [...staked, ...waitingRows])
    risk.attribute(market, strategy ?? undefined);
  return {
    desk,
    risk,
    working: orders.filter(({ state }) => isWorking(state)),
    waiting,
    baskets,
    bets: await restoreBets(company, risk.bets),
    provisional,
    markets: stored,
  };
}
