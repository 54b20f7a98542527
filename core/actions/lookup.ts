import { sql } from 'kysely';
import type { Db, Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { invalidField } from './validate.ts';

/** Where a read or a change happens: a company, through the pool or an open transaction. */
export interface InCompany {
  readonly db: Db;
  readonly companyId: string;
}

/** For `executeTakeFirstOrThrow`. Another company's record reads the same as one that never existed. */
export function notFound(noun: string): () => Refusal {
  return () => new Refusal('not_found', `There is no such ${noun}.`);
}

/** Refuses, naming the field, an id in a request that is not this company's. */
export async function checkReference(
  { db, companyId }: InCompany,
  field: string,
  table: keyof Tables,
  id: string | null | undefined,
): Promise<void> {
  if (id === null || id === undefined) return;
  const { rows } =
    await sql`select 1 from ${sql.table(table)} where company_id = ${companyId} and id = ${id}`.execute(db);
  if (rows.length === 0) throw invalidField(field, `is not one of this company's ${table}`);
}
