import { sql } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';

/** Whether an agent reports to a manager, directly or through others. Nobody is below itself. */
export async function isBelow(
  { db, companyId }: InCompany,
  agentId: string,
  managerId: string,
): Promise<boolean> {
  const { rows } = await sql`
    with recursive above (id) as (
      select reports_to from agents where company_id = ${companyId} and id = ${agentId}
      union
      select reports_to from agents join above using (id)
    )
    select 1 from above where id = ${managerId}`.execute(db);
  return rows.length > 0;
}
