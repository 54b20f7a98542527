import { sql } from 'kysely';
import { v7 } from 'uuid';
import type { InCompany } from '#core/actions/lookup.ts';

/** Whether the ledger has a new entry. Its times are on the desk's clock, but its ids are on the wall's. */
export async function hasTradedSince({ db, companyId }: InCompany, since: Date): Promise<boolean> {
  const firstId = v7({ msecs: since.getTime(), random: new Uint8Array(16) });
  const { rows } = await sql`
    select from journal_entries where company_id = ${companyId} and id >= ${firstId} limit 1
  `.execute(db);
  return rows.length > 0;
}
