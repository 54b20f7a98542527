import { sql, type RawBuilder } from 'kysely';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Venue } from '#markets/venues.ts';
import type { PairWording } from './table.ts';

export interface ConfirmedPair {
  readonly id: string;
  readonly kalshi: string;
  readonly polymarket: string;
  /** One's YES is the other's NO. */
  readonly inverted: boolean;
}

const wordingAt = (venue: Venue): RawBuilder<unknown> => sql`(
  select jsonb_build_object('title', terms ->> 'title', 'rules', coalesce(terms ->> 'rules', ''))
  from markets where markets.company_id = pairs.company_id and markets.id = ${sql.ref(`pairs.${venue}`)}
)`;

/** For a query on `pairs`: what its two markets say now. */
export const currentWording = sql<PairWording>`jsonb_build_object(
  'kalshi', ${wordingAt('kalshi')}, 'polymarket', ${wordingAt('polymarket')}
)`;

/**
 * The pairs that may be traded. A market is in at most one. The wording is compared here, so a pair drops out in
 * the transaction that changes its rules, before it is marked as suspended.
 */
export function confirmedPairs(
  { db, companyId }: InCompany,
  only: Partial<Record<Venue, string>> = {},
): Promise<ConfirmedPair[]> {
  return db
    .selectFrom('pairs')
    .select(['id', 'kalshi', 'polymarket', 'inverted'])
    .where((row) => row.and({ ...only, companyId, status: 'confirmed' }))
    .where('confirmedWording', '=', currentWording)
    .orderBy('id')
    .$narrowType<{ inverted: boolean }>()
    .execute();
}
