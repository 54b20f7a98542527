import { sql } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';
import type { Core } from '../core.ts';
import { raiseAlert, type Trouble } from './alert.ts';

/** Each step claims its row first, so of several processes only one tells. */
async function note(company: InCompany, troubles: readonly Trouble[]): Promise<void> {
  const { db, companyId } = company;
  for (const { key, afterSeconds, ...alert } of troubles) {
    await db
      .insertInto('alertTroubles')
      .values({ companyId, key })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const hasLasted = await db
      .updateTable('alertTroubles')
      .set({ told: JSON.stringify(alert) })
      .where((row) => row.and({ companyId, key }))
      .where('told', 'is', null)
      .where('since', '<=', sql<Date>`now() - ${afterSeconds} * interval '1 second'`)
      .returning('key')
      .executeTakeFirst();
    if (hasLasted) await raiseAlert(company, alert);
  }
  const ended = await db
    .deleteFrom('alertTroubles')
    .where('companyId', '=', companyId)
    .where(sql<boolean>`key <> all(${troubles.map(({ key }) => key)}::text[])`)
    .returning('told')
    .execute();
  for (const { told } of ended)
    if (told) await raiseAlert(company, { ...told, title: `Over: ${told.title}`, detail: '' });
}

export async function troublesOf(registry: Core['registry'], company: InCompany): Promise<Trouble[]> {
  const troubles: Trouble[] = [];
  for (const source of registry.alertSources.values())
    troubles.push(...((await source.troubles?.(company)) ?? []));
  return troubles;
}

export async function watchTroubles({ db, registry }: Core): Promise<void> {
  for (const { companyId } of await db.selectFrom('alertChannels').select('companyId').distinct().execute()) {
    const troubles = await troublesOf(registry, { db, companyId });
    await db.transaction().execute((transaction) => note({ db: transaction, companyId }, troubles));
  }
}
