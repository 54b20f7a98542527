import { sql } from 'kysely';
import type { InCompany } from '#core/actions/lookup.ts';
import { isWorking, workingStates } from '#markets/order-states.ts';
import { venues } from '#markets/venues.ts';
import { accounts, APPROVAL_WINDOW_MS, RiskState, type StoredOrder } from '#risk/index.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { termsOf } from '../orders/terms.ts';
import type { DeskOrder, DeskProposal } from './batch.ts';
import { deskProposalOf } from './gatekeeper.ts';

export interface Restored {
  readonly desk: StoredDesk;
  readonly risk: RiskState;
  /** Oldest first. */
  readonly working: readonly DeskOrder[];
  readonly waiting: readonly DeskProposal[];
}

async function readRecentOrders({ db, companyId }: InCompany, nowMs: number): Promise<DeskOrder[]> {
  const rows = await db
    .selectFrom('orders')
    .selectAll()
    .where('companyId', '=', companyId)
    .where((row) => row('status', 'in', workingStates).or('at', '>', new Date(nowMs - APPROVAL_WINDOW_MS)))
    .orderBy('id')
    .execute();
  return rows.map((row) => {
    const { id, proposalId, author, unapprovedRisk, reduces, statusReason, filled, fillCount } = row;
    return {
      id,
      proposalId,
      author,
      unapprovedRisk,
      reduces,
      statusReason,
      filled,
      fillCount,
      terms: termsOf(row),
      state: row.status,
      atMs: row.at.getTime(),
    };
  });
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
    ...waiting.map(({ id, terms }) => ({
      id,
      terms,
      state: 'awaiting_approval' as const,
      atMs: nowMs,
      unapprovedRisk: 0,
      filled: 0,
      fillCount: 0,
    })),
  ];

  const positions = await db.selectFrom('positions').selectAll().where('companyId', '=', companyId).execute();
  const balances = await db
    .selectFrom('balances')
    .selectAll()
    .where('companyId', '=', companyId)
    .where('account', 'in', venues.map(accounts.cash))
    .execute();
  const cash = venues.map(
    (venue) =>
      [venue, balances.find(({ account }) => account === accounts.cash(venue))?.amount ?? 0] as const,
  );
  const marketIds = [
    ...new Set([...positions, ...reserved.map(({ terms }) => terms)].map(({ marketId }) => marketId)),
  ];
  const markets = await db
    .selectFrom('markets')
    .select('terms')
    .where('companyId', '=', companyId)
    .where(sql<boolean>`id = any(${marketIds})`)
    .execute();

  const risk = new RiskState({
    cash: Object.fromEntries(cash),
    positions,
    orders: reserved,
    markets: markets.map(({ terms }) => terms),
  });
  return { desk, risk, working: orders.filter(({ state }) => isWorking(state)), waiting };
}
