import { sql, type SqlBool } from 'kysely';
import type { Core } from '#core/core.ts';
import type { RunKeeper } from '#core/runs/retention.ts';

const QUOTE_DAYS = 30;
const DAY_MS = 86_400_000;
const MARKETS_AT_ONCE = 20;

export const runsBehindDecisions: RunKeeper = {
  name: 'decisions',
  keeps: sql<SqlBool>`exists (select from proposals where run_id = runs.id)
    or exists (select from baskets where run_id = runs.id)
    or exists (select from basket_ideas join baskets on idea_id = basket_ideas.id where basket_ideas.run_id = runs.id)
    or exists (select from forecasts join proposals on forecast_id = forecasts.id where forecasts.run_id = runs.id)
    or exists (
      select from signals join forecasts on signal_id = signals.id join proposals on forecast_id = forecasts.id
      where signals.run_id = runs.id)`,
};

/** Old on the desk's clock. A market keeps its last price, which forecasts are scored against, and a traded one keeps all. */
export async function pruneQuotes({ db, closing }: Core): Promise<void> {
  for (const { companyId, clock } of await db.selectFrom('desks').select(['companyId', 'clock']).execute()) {
    if (clock === null) continue;
    const oldestMs = clock.getTime() - QUOTE_DAYS * DAY_MS;
    const { rows } = await sql<{ id: string }>`
      select id from markets where company_id = ${companyId}
        and ((select start_ms from candles where company_id = ${companyId} and market_id = markets.id order by start_ms offset 1 limit 1) < ${oldestMs}
          or (select at from consensus where company_id = ${companyId} and market = markets.id order by at offset 1 limit 1) < ${new Date(oldestMs)})
        and not exists (select from proposals where company_id = ${companyId} and market = markets.id)`.execute(
      db,
    );
    for (let start = 0; start < rows.length && !closing.aborted; start += MARKETS_AT_ONCE) {
      const marketIds = rows.slice(start, start + MARKETS_AT_ONCE).map(({ id }) => id);
      await sql`
        with gone as (
          delete from consensus own where company_id = ${companyId} and market = any(${marketIds}) and at < ${new Date(oldestMs)}
            and exists (select from consensus where company_id = ${companyId} and market = own.market and at > own.at)
        )
        delete from candles own where company_id = ${companyId} and market_id = any(${marketIds}) and start_ms < ${oldestMs}
          and exists (select from candles where company_id = ${companyId} and market_id = own.market_id and start_ms > own.start_ms)`.execute(
        db,
      );
    }
  }
}
