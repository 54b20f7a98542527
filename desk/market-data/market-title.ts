import { sql, type AliasedRawBuilder } from 'kysely';

/** Selects the title of a row's market, so that a list reads without a request for each row. */
export function marketTitleOf(table: string): AliasedRawBuilder<string, 'marketTitle'> {
  const market = sql.ref(`${table}.market`);
  return sql<string>`coalesce((
    select terms ->> 'title' from markets where markets.company_id = ${sql.ref(`${table}.companyId`)} and markets.id = ${market}
  ), ${market})`.as('marketTitle');
}
