import { sql } from 'kysely';
import type { Change } from '#core/actions/change.ts';
import { lockDesk, readDesk } from '../desks/desk.ts';

/** Gives a new desk another's strategies, each at its current version and with its capital, and their series. */
export async function carryOverStrategies(change: Change, from: string): Promise<void> {
  const { db, companyId } = change;
  // Read under the lock, so that code which was added a moment ago cannot arrive with its forerunner's capital.
  await lockDesk({ db, companyId: from });
  const { mode, strategies } = await readDesk({ db, companyId: from });
  await db
    .updateTable('desks')
    .set({ strategies: JSON.stringify(strategies) })
    .where('companyId', '=', companyId)
    .execute();

  // What a replay taught says nothing of today's markets.
  const weight = mode === 'replay' ? sql`1` : sql`weight`;
  const { rows } = await sql<{ name: string; version: string; weight: number }>`
    insert into strategies (company_id, name, kind, version, fault, weight, first_weight, agent_id)
    select ${companyId}, name, kind, version, fault, ${weight}, ${weight}, (
      select copy.id from agents copy join agents original using (name, role)
      where copy.company_id = ${companyId} and original.id = agent_id order by copy.id limit 1
    )
    from strategies where company_id = ${from} and not removed order by seq
    returning name, version, weight
  `.execute(db);
  await sql`
    insert into strategy_versions (company_id, name, version, source, declared, params, author, created_at)
    select s.company_id, name, version, source, declared, params, author, v.created_at
    from strategies s join strategy_versions v using (name, version)
    where s.company_id = ${companyId} and v.company_id = ${from}
  `.execute(db);
  await sql`
    insert into series_points (company_id, about, name, at, value)
    select ${companyId}, about, name, at, value from series_points where company_id = ${from}
  `.execute(db);
  for (const row of rows) {
    const shadow = !strategies.some(({ name }) => name === row.name);
    change.record('strategies.add', {
      subject: `strategy:${row.name}`,
      cause: `company:${from}`,
      data: { ...row, shadow },
    });
  }
}
