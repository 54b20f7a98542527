import { sql, type RawBuilder } from 'kysely';
import { z } from 'zod';
import { ONE } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { fitWeight, type LeanRecord } from '#strategies/pricing/recalibration.ts';
import { scorecardOf, type SettledForecast } from '#strategies/scoring/scorecard.ts';
import { canOnDesk } from '../permissions.ts';
import { strategyName } from './manifest.ts';
import { readEnrolled, type Enrolled } from './roster.ts';

const SCORED_MAX = 50_000;

/** An external model's label may change with every run, and the desk cannot tell what else did. */
function ownForecasts(
  { companyId }: InCompany,
  { name, kind, version, agentId }: Enrolled,
): RawBuilder<unknown> {
  const isOwn = agentId
    ? sql`author ->> 'id' = ${agentId}`
    : sql`(${kind === 'external'} or version = ${version})`;
  return sql`f.company_id = ${companyId} and strategy = ${name} and ${isOwn}`;
}

/** As the strategy gave them, so that recalibration cannot flatter it. */
function settledForecasts(company: InCompany, strategy: Enrolled): RawBuilder<unknown> {
  return sql`(
    select market, terms ->> 'eventId' as event, raw_probability as probability,
      mid::float8 / ${ONE} as mid, payout::float8 / ${ONE} as payout
    from forecasts f join markets m on (m.company_id, m.id) = (f.company_id, market)
    where ${ownForecasts(company, strategy)} and payout is not null and mid is not null
    order by f.id desc limit ${SCORED_MAX}
  )`;
}

const estimate = z.object({
  value: z.number(),
  interval: z.tuple([z.number(), z.number()]).readonly().nullable().describe('95%, bootstrapped by event.'),
});
const comparison = z
  .object({
    strategy: z.number(),
    market: z.number(),
    gain: estimate.describe('Above zero beats the market.'),
  })
  .nullable();
const bins = z.array(z.object({ count: z.int(), forecast: z.number(), outcome: z.number() })).readonly();

export const getScorecard = defineQuery({
  name: 'strategies.getScorecard',
  summary: "Score a strategy's settled forecasts beside the market's prices at the same moments",
  route: 'GET /strategies/:name/scorecard',
  access: can.read,
  input: z.strictObject({ name: strategyName }),
  output: z
    .object({
      forecasts: z.int().describe(`The newest that have settled, up to ${SCORED_MAX}.`),
      markets: z.int(),
      events: z.int(),
      brier: comparison,
      log: comparison,
      closingLineValue: estimate.nullable(),
      calibration: z.object({ strategy: bins, market: bins }),
      verdict: z.object({ edge: z.boolean(), sentence: z.string() }),
    })
    .meta({ id: 'Scorecard' }),
  async handler(company, { name }) {
    const { rows } = await sql<Omit<SettledForecast, 'closingMid'> & { closingMid: number | null }>`
      select settled.*, (
        select close::float8 / ${ONE} from candles
        where (company_id, market_id) = (${company.companyId}, market) order by start_ms desc limit 1
      ) as closing_mid
      from ${settledForecasts(company, await readEnrolled(company, name))} as settled
    `.execute(company.db);
    return scorecardOf(rows.map((row) => ({ ...row, closingMid: row.closingMid ?? undefined })));
  },
});

export const recalibrate = defineCommand({
  name: 'strategies.recalibrate',
  summary: "Fit, from each strategy's settled forecasts, how far its next ones are shrunk toward the market",
  route: 'POST /recalibrations',
  access: canOnDesk.runStrategies,
  subject: () => 'strategy:all',
  input: z.strictObject({}),
  output: z.object({ changed: z.array(z.object({ name: z.string(), weight: z.number(), events: z.int() })) }),
  async handler(change) {
    const { db, companyId, actor } = change;
    // Weights move what is traded, and an agent that is not yet hired has no say in that.
    if (actor.kind === 'agent' && actor.standing !== 'staff') return { changed: [] };
    const roster = await db
      .selectFrom('strategies')
      .selectAll()
      .where((row) => row.and({ companyId, removed: false }))
      .orderBy('seq')
      .execute();
    const changed = [];
    for (const strategy of roster) {
      const { name, version } = strategy;
      const { rows } = await sql<LeanRecord>`
        select avg((probability - mid) * (payout - mid)) as by_result, avg((probability - mid) ^ 2) as by_itself
        from ${settledForecasts(change, strategy)} as settled group by event
      `.execute(db);
      const weight = fitWeight(rows, strategy.firstWeight);
      if (weight !== strategy.weight) changed.push({ name, version, weight, events: rows.length });
    }
    // Written last, so that no row stays locked while the others are fitted.
    for (const { name, version, weight, events } of changed) {
      await db
        .updateTable('strategies')
        .set({ weight })
        .where((row) => row.and({ companyId, name, version }))
        .execute();
      change.record('strategies.setWeight', {
        subject: `strategy:${name}`,
        data: { name, version, weight, events },
      });
    }
    return { changed };
  },
});
