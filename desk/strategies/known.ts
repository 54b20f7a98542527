import { sql } from 'kysely';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import type { Outcome } from '#markets/order.ts';
import {
  pricingInput,
  SEEN_MAX,
  type Known,
  type MarketFacts,
  type QuoteFacts,
} from '#strategies/pricing/input.ts';
import type { Market } from '#markets/market.ts';
import { readDesk } from '../desks/desk.ts';
import { midIn } from '../market-data/market-view.ts';
import { confirmedPairs } from '../pairs/twins.ts';
import { consensusFor } from '../sportsbooks/consensus.ts';
import { readVenues } from '../venues/venue.ts';
import { seriesFor } from './series.ts';

async function twinOf(company: InCompany, { id, venue }: Market): Promise<MarketFacts['twin']> {
  const [pair] = await confirmedPairs(company, { [venue]: id });
  if (!pair) return undefined;
  const twinId = venue === 'kalshi' ? pair.polymarket : pair.kalshi;
  const twin = await company.db
    .selectFrom('markets')
    .select(['terms as market', 'depth'])
    .where((row) => row.and({ companyId: company.companyId, id: twinId, status: 'open' }))
    .executeTakeFirst();
  const tradable = (await readVenues(company)).every(({ use }) => use === 'trade');
  return twin && { ...twin, inverted: pair.inverted, tradable };
}

function relatedTo({ db, companyId }: InCompany, { id, venue, eventId }: Market): Promise<QuoteFacts[]> {
  return db
    .selectFrom('markets')
    .select(['terms as market', 'depth'])
    .where((row) => row.and({ companyId, status: 'open' }))
    .where(sql`terms ->> 'eventId'`, '=', eventId)
    .where(sql`terms ->> 'venue'`, '=', venue)
    .where('id', '!=', id)
    .orderBy('seq')
    .limit(SEEN_MAX.related)
    .execute();
}

async function historyOf(
  { db, companyId }: InCompany,
  marketId: string,
): Promise<Pick<MarketFacts, 'candles' | 'signals' | 'position'>> {
  const candles = await db
    .selectFrom('candles')
    .selectAll()
    .where((row) => row.and({ companyId, marketId }))
    .orderBy('startMs', 'desc')
    .limit(SEEN_MAX.candles)
    .execute();
  const signals = await db
    .selectFrom('signals')
    .selectAll()
    .where((row) => row.and({ companyId, market: marketId }))
    .orderBy('id', 'desc')
    .limit(SEEN_MAX.signals)
    .execute();
  const positions = await db
    .selectFrom('positions')
    .select(['outcome', 'size'])
    .where((row) => row.and({ companyId, marketId }))
    .execute();
  const held = (outcome: Outcome): number => positions.find((each) => each.outcome === outcome)?.size ?? 0;
  return {
    candles,
    signals: signals
      .toReversed()
      .map((each) => ({ ...each, mid: each.mid ?? undefined, atMs: each.at.getTime() })),
    position: { yes: held('yes'), no: held('no') },
  };
}

/** What strategies may see of a market now. Undefined when it has no price to compare a forecast with. */
export async function whatIsKnown(company: InCompany, id: string): Promise<Known | undefined> {
  const {
    terms: market,
    status,
    depth,
    trades,
    updatedAt,
  } = await company.db
    .selectFrom('markets')
    .selectAll()
    .where((row) => row.and({ companyId: company.companyId, id }))
    .executeTakeFirstOrThrow(notFound('market'));
  if (status !== 'open' || midIn(depth) === undefined) return undefined;

  const twin = await twinOf(company, market);
  const related = await relatedTo(company, market);
  const history = await historyOf(company, id);
  // Read after the rest, so that nothing which was read lies in its future. A signal can still be ahead of it.
  const clockMs = (await readDesk(company)).clock?.getTime() ?? 0;
  const nowMs = Math.max(clockMs, updatedAt.getTime(), ...history.signals.map(({ atMs }) => atMs));
  return pricingInput({
    ...{ market, depth, trades, twin, related, ...history, nowMs },
    sportsbook: await consensusFor(company, id, nowMs),
    series: await seriesFor(company, market, nowMs),
  });
}
