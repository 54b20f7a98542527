import { sql, type Expression } from 'kysely';
import { inChunks } from '#base/database/chunks.ts';
import type { Change } from '#core/actions/change.ts';
import { raiseAlert } from '#core/alerts/alert.ts';
import { requestApproval, voidApprovals } from '#core/approvals/requests.ts';
import { raiseTicket } from '#core/tickets/ticket.ts';
import { wake } from '#core/wakes/wake.ts';
import { writeJournal } from '../ledger/journal.ts';
import { storeBasket } from './baskets/storage.ts';
import type { Batch } from './batch.ts';
import { rowOfOrder } from './desk-order.ts';

/** For an upsert: these columns take the values of the row that was being inserted. */
function overwrite<Column extends string>(...columns: Column[]): Record<Column, Expression<never>> {
  const entries = columns.map((column) => [column, sql.ref<never>(`excluded.${column}`)]);
  return Object.fromEntries(entries) as Record<Column, Expression<never>>;
}

const owned = <Row>({ companyId }: Change, rows: readonly Row[]): (Row & { companyId: string })[] =>
  rows.map((row) => ({ ...row, companyId }));

async function storeMarketData(change: Change, batch: Batch): Promise<void> {
  const { db } = change;
  const marketChanges = overwrite(
    'terms',
    'status',
    'depth',
    'bookFault',
    'trades',
    'updatedAt',
    'payout',
    'resultSource',
  );
  await inChunks(owned(change, batch.markets), (rows) =>
    db
      .insertInto('markets')
      .values(rows)
      .onConflict((key) => key.columns(['companyId', 'id']).doUpdateSet(marketChanges))
      .execute(),
  );
  await inChunks(owned(change, batch.candles), (rows) =>
    db
      .insertInto('candles')
      .values(rows)
      .onConflict((key) =>
        key
          .columns(['companyId', 'marketId', 'startMs'])
          .doUpdateSet(overwrite('high', 'low', 'close', 'volume')),
      )
      .execute(),
  );
  await inChunks(owned(change, batch.news), async (rows) => {
    const added = await db
      .insertInto('news')
      .values(rows)
      .onConflict((key) => key.doNothing())
      .returning('id')
      .execute();
    for (const { id } of added) batch.wake('research', 'news', `news:${id}`);
    change.touch('news');
  });
  if (batch.markets.length > 0) change.touch('market');
}

async function storeOrders(change: Change, batch: Batch): Promise<void> {
  const { db } = change;
  for (const request of batch.approvalRequests) await requestApproval(change, request);
  for (const basket of batch.baskets) await storeBasket(change, basket);
  if (batch.baskets.size > 0) change.touch('basket');
  await inChunks(owned(change, batch.legProposals), (rows) =>
    db.insertInto('proposals').values(rows).execute(),
  );
  await inChunks(batch.proposals, (proposals) =>
    sql`
      update proposals set
        status = judged.status, denials = judged.denials, verdicts = judged.verdicts,
        approval_id = judged."approvalId", order_id = judged."orderId"
      from jsonb_to_recordset(${JSON.stringify(proposals)})
        as judged (id uuid, status text, denials jsonb, verdicts jsonb, "approvalId" uuid, "orderId" uuid)
      where proposals.id = judged.id
    `.execute(db),
  );
  const progress = overwrite(
    'status',
    'statusReason',
    'filled',
    'fillCount',
    'provisional',
    'voided',
    'venueOrderId',
    'cancelReason',
    'needsPerson',
  );
  await inChunks(owned(change, [...batch.orders].map(rowOfOrder)), (rows) =>
    db
      .insertInto('orders')
      .values(rows)
      .onConflict((key) => key.column('id').doUpdateSet(progress))
      .execute(),
  );
  for (const voided of Map.groupBy(
    batch.voidedApprovals,
    ({ kind, reason }) => `${kind} ${reason}`,
  ).values()) {
    const { kind, reason } = voided[0]!;
    await voidApprovals(
      change,
      kind,
      voided.map(({ subjectId }) => subjectId),
      reason,
    );
  }
}

async function storeLedger(change: Change, batch: Batch): Promise<void> {
  const { db, companyId } = change;
  await inChunks(owned(change, [...batch.fills.values()]), (rows) =>
    db
      .insertInto('fills')
      .values(rows)
      .onConflict((key) => key.column('id').doUpdateSet(overwrite('status', 'price', 'size', 'fee')))
      .execute(),
  );
  await inChunks(owned(change, batch.settlements), (rows) =>
    db.insertInto('settlements').values(rows).execute(),
  );
  await writeJournal(change, batch.journal);

  const { held = [], gone = [] } = Object.groupBy(batch.positions.values(), ({ size }) =>
    size > 0 ? 'held' : 'gone',
  );
  await inChunks(owned(change, held), (rows) =>
    db
      .insertInto('positions')
      .values(rows)
      .onConflict((key) =>
        key
          .columns(['companyId', 'marketId', 'outcome'])
          .doUpdateSet(overwrite('size', 'cost', 'fees', 'mark', 'markStale')),
      )
      .execute(),
  );
  for (const { marketId, outcome } of gone) {
    await db
      .deleteFrom('positions')
      .where((row) => row.and({ companyId, marketId, outcome }))
      .execute();
  }
  await inChunks(owned(change, batch.equitySamples), (rows) =>
    db
      .insertInto('equitySamples')
      .values(rows)
      .onConflict((key) => key.columns(['companyId', 'at']).doUpdateSet(overwrite('equity')))
      .execute(),
  );
  if (batch.positions.size + batch.orders.size + batch.proposals.size + batch.equitySamples.length > 0)
    change.touch('portfolio');
}

/** One statement for each table that the batch touches, however many orders it holds. */
export async function storeBatch(change: Change, batch: Batch): Promise<void> {
  for (const [action, happening] of batch.happenings) change.record(action, happening);
  await storeMarketData(change, batch);
  await storeOrders(change, batch);
  await storeLedger(change, batch);
  for (const { cause, ...ticket } of batch.tickets) await raiseTicket(change, ticket, cause);
  for (const alert of batch.alerts) await raiseAlert(change, alert);
  for (const [role, wakes] of Map.groupBy(batch.wakes, (each) => each.role)) {
    await wake(
      change,
      { role },
      wakes.map(({ reason, cause }) => ({ reason, cause })),
    );
  }
}
