import { sql } from 'kysely';
import type { InCompany } from '#core/actions/lookup.ts';
import { deskOrderOf } from '../desk-order.ts';
import { DeskBasket } from './desk-basket.ts';

/** With their orders and fills: those named, or else all that are open. */
export async function loadBaskets(
  { db, companyId }: InCompany,
  ids?: readonly string[],
): Promise<DeskBasket[]> {
  const rows = await db
    .selectFrom('baskets')
    .selectAll()
    .where('companyId', '=', companyId)
    .where(ids ? sql<boolean>`id = any(${ids}::uuid[])` : sql<boolean>`is_open`)
    .orderBy('id')
    .execute();
  const baskets = new Map(rows.map((row) => [row.id, new DeskBasket(row)]));
  const startedIds = rows.filter(({ acceptedAt }) => acceptedAt !== null).map(({ id }) => id);
  if (startedIds.length === 0) return [...baskets.values()];

  const isTheirs = sql<boolean>`basket_id = any(${startedIds}::uuid[])`;
  const orders = await db.selectFrom('orders').selectAll().where(isTheirs).orderBy('id').execute();
  for (const order of orders) baskets.get(order.basketId!)!.noteOrder(deskOrderOf(order));
  const fills = await db
    .selectFrom('fills')
    .innerJoin('orders', 'orders.id', 'fills.orderId')
    .selectAll('fills')
    .select('basketId')
    .where(isTheirs)
    .execute();
  for (const fill of fills) baskets.get(fill.basketId!)!.noteFill(fill);
  return [...baskets.values()];
}

export async function storeBasket({ db }: InCompany, { row }: DeskBasket): Promise<void> {
  const { size, unwindLossMax, status, statusReason, alert, approvalId, acceptedAt, isOpen } = row;
  await db
    .updateTable('baskets')
    .set({
      ...{ size, unwindLossMax, status, statusReason, alert, approvalId, acceptedAt, isOpen },
      denials: JSON.stringify(row.denials),
      verdicts: JSON.stringify(row.verdicts),
      progress: JSON.stringify(row.progress),
    })
    .where('id', '=', row.id)
    .execute();
}
