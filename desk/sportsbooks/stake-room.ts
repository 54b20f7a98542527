import { sql } from 'kysely';
import type { Cash } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Market } from '#markets/market.ts';
import { limitInCash } from '#risk/index.ts';
import { readDesk } from '../desks/desk.ts';
import { readPortfolio } from '../ledger/portfolio.ts';

type Stakes = readonly (readonly [eventId: string, loss: Cash])[];

const sumOf = (stakes: Stakes): Cash => stakes.reduce((sum, [, loss]) => sum + loss, 0);

/** An event and those that pairs join to it, which share one limit. */
async function eventsWith({ db, companyId }: InCompany, eventId: string): Promise<Set<string>> {
  const { rows } = await sql<{ id: string }>`
    with recursive
      links as (
        select array_agg(terms ->> 'eventId') as events
        from pairs join markets on markets.company_id = pairs.company_id and markets.id in (kalshi, polymarket)
        where pairs.company_id = ${companyId} and pairs.status in ('confirmed', 'suspended')
        group by pairs.id
      ),
      joined (id) as (select ${eventId}::text union select unnest(events) from joined join links on id = any(events))
    select id from joined
  `.execute(db);
  return new Set(rows.map(({ id }) => id));
}

/** The bets that the engine does not count yet. */
async function readAsked({ db, companyId }: InCompany): Promise<Stakes> {
  const { rows } = await sql<{ eventId: string; stake: Cash }>`
    select terms ->> 'eventId' as event_id, stake
    from bets join markets on (markets.company_id, markets.id) = (bets.company_id, market)
    where bets.company_id = ${companyId} and bets.status in ('wanted', 'recorded')
  `.execute(db);
  return rows.map(({ eventId, stake }) => [eventId, stake]);
}

/** The largest stake that the desk may ask a person for, counting what it has already asked for. */
export async function stakeRoomIn(company: InCompany, market: Market): Promise<Cash> {
  const { state, paused, limits, bankroll, standing } = await readDesk(company);
  if (state !== 'active' || paused.markets.includes(market.id)) return 0;
  const { exposure } = (await readPortfolio(company))!;
  const asked = await readAsked(company);
  const events = await eventsWith(company, market.eventId);
  const within = (stakes: Stakes): Stakes => stakes.filter(([id]) => events.has(id));

  // Only the largest events are stored. Any other has no more than the least of those, nor than they leave.
  const largest = standing?.events ?? [];
  const unlistedMax = Math.max(0, Math.min(exposure - sumOf(largest), largest.at(-1)?.[1] ?? Infinity));
  const inEvent = sumOf(within(largest)) || unlistedMax;
  const room = Math.min(
    limitInCash(limits, 'orderLoss', bankroll),
    limitInCash(limits, 'eventLoss', bankroll) - inEvent - sumOf(within(asked)),
    limitInCash(limits, 'deskLoss', bankroll) - exposure - sumOf(asked),
  );
  return Math.max(0, room);
}
