import type { InCompany } from '#core/actions/lookup.ts';
import type { SportsbookView } from '#strategies/strategy.ts';

/** The sportsbooks' probability for a market as it was known at `nowMs`, unless it was stale by then. */
export async function consensusFor(
  { db, companyId }: InCompany,
  marketId: string,
  nowMs: number,
): Promise<SportsbookView | undefined> {
  const latest = await db
    .selectFrom('consensus')
    .select(['probability', 'readAt', 'freshUntil'])
    .where((row) => row.and({ companyId, market: marketId }))
    .where('at', '<=', new Date(nowMs))
    .orderBy('at', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!latest || latest.freshUntil.getTime() <= nowMs) return undefined;
  return { probability: latest.probability, atMs: latest.readAt.getTime() };
}
