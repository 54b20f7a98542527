import { sql } from 'kysely';
import type { InCompany } from '#core/actions/lookup.ts';

/** Whether a market has opened or had a signal. Research signals a price move that is worth a look. */
export async function hasNewsSince({ db, companyId }: InCompany, since = new Date(0)): Promise<boolean> {
  const { rows } = await sql`
    select from markets m
    where company_id = ${companyId} and status = 'open' and (
      created_at > ${since} or (
        select created_at from signals s where (s.company_id, s.market) = (m.company_id, m.id)
        order by s.id desc limit 1
      ) > ${since}
    ) limit 1
  `.execute(db);
  return rows.length > 0;
}
